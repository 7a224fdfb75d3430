package dev.dkm.core.internal.model;

import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

  /**
   * The class probabilities at a few values of the latent function, which are the same for every
   * row.
   */
  Stream<double[]> views(int classes) {
    double sd = Math.sqrt(variance(0));
    int width = latents.means(0, 0).length / latents.variances(0, 0).length;
    return IntStream.range(0, sd == 0 ? 1 : 8)
        .mapToObj(
            view -> {
              Random random = new Random(KeyedRandom.key(1, view / 2));
              List<double[]> known =
                  new ArrayList<>(
                      List.of(
                          IntStream.range(0, width)
                              .mapToDouble(
                                  c ->
                                      latents.means(0, 0)[index * width + c]
                                          + (view % 2 == 0 ? sd : -sd) * random.nextGaussian())
                              .toArray(),
                          new double[1]));
              latents.values().stream()
                  .skip(2)
                  .forEach(further -> known.add(new double[] {further[index]}));
              return member.probabilities(
                  new Member.Latents(known, latents.each()),
                  0,
                  classes,
                  side -> examples.side(row, side, 0));
            });
  }

  /** The row's own target. */
  double actual(int target) {
    return examples.target(row, target);
  }

  double weight() {
    return examples.weight(row);
  }
}
