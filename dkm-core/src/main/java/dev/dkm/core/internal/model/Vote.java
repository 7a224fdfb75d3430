package dev.dkm.core.internal.model;

import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.Workers;
import java.util.ArrayList;
import java.util.List;

/**
 * One member's opinion of a row.
 *
 * @param index the row's place in the latents
 */
record Vote(Member member, Member.Latents latents, int index, Examples examples, int row) {
  /** Member k's votes on the rows of {@code heldOut.get(k)}, in that order. */
  static List<Vote> heldOut(
      Examples examples, List<Member> members, List<int[]> heldOut, Workers workers) {
    List<Vote> votes = new ArrayList<>();
    for (int k = 0; k < members.size(); k++) {
      int[] rows = heldOut.get(k);
      Member.Latents latents = members.get(k).latents(Batch.of(examples, rows), workers);
      for (int i = 0; i < rows.length; i++) {
        votes.add(new Vote(members.get(k), latents, i, examples, rows[i]));
      }
    }
    return votes;
  }

  static double mean(List<Vote> votes, int target) {
    double mean = 0;
    for (Vote vote : votes) {
      mean += vote.mean(target) / votes.size();
    }
    return mean;
  }

  double mean(int target) {
    return latents.means(target, 0)[index];
  }

  double variance(int target) {
    return latents.variances(target, 0)[index];
  }

  List<QuadratureComponent.Point> likelihood(int target) {
    return member.likelihood(
        latents, index, target, side -> examples.side(row, side, mean(target)));
  }

  double[] probabilities(int classes) {
    return member.probabilities(latents, index, classes, side -> examples.side(row, side, 0));
  }

  /** The row's own target. */
  double actual(int target) {
    return examples.target(row, target);
  }

  double weight() {
    return examples.weight(row);
  }
}
