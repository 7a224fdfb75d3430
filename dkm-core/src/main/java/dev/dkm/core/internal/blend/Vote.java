package dev.dkm.core.internal.blend;

import dev.dkm.api.Task;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.List;

/**
 * One member's opinion of a row.
 *
 * @param index the row's place in the marginals
 */
public record Vote(Marginals marginals, int index, Rows examples, int row) {
  /** Member k's votes on the rows of {@code heldOut.get(k)}, in that order. */
  public static List<Vote> heldOut(
      Rows examples, List<? extends Predictor> members, List<int[]> heldOut) {
    List<Vote> votes = new ArrayList<>();
    for (int k = 0; k < members.size(); k++) {
      int[] rows = heldOut.get(k);
      Marginals marginals = members.get(k).predict(examples.select(rows));
      for (int i = 0; i < rows.length; i++) {
        votes.add(new Vote(marginals, i, examples, rows[i]));
      }
    }
    return votes;
  }

  /**
   * For each place at which a row was predicted, the votes of each part's members. In loops, since
   * it runs for every row.
   */
  public static List<List<List<Vote>>> ballots(
      List<List<Marginals>> parts, int[] places, Rows examples, int row) {
    List<List<List<Vote>>> all = new ArrayList<>(places.length);
    for (int place : places) {
      List<List<Vote>> ballot = new ArrayList<>(parts.size());
      for (List<Marginals> part : parts) {
        List<Vote> votes = new ArrayList<>(part.size());
        for (Marginals member : part) {
          votes.add(new Vote(member, place, examples, row));
        }
        ballot.add(votes);
      }
      all.add(ballot);
    }
    return all;
  }

  static double mean(List<Vote> votes, int target) {
    double mean = 0;
    for (Vote vote : votes) {
      mean += vote.mean(target) / votes.size();
    }
    return mean;
  }

  static boolean isGaussian(List<Observation> observations) {
    return observations.size() == 1 && observations.get(0).family().equals(Observation.GAUSSIAN);
  }

  double mean(int target) {
    return marginals.means(target)[index];
  }

  double variance(int target) {
    return marginals.variances(target)[index];
  }

  List<Observation> observations(int target) {
    return marginals.observations(index, target);
  }

  double knownNoise(int target) {
    return examples.knownNoise(row, mean(target));
  }

  double[] probabilities() {
    return marginals.probabilities(index);
  }

  /** The row's own target. */
  double actual(int target) {
    return examples.target(row, target);
  }

  double weight() {
    return examples.weight(row);
  }

  /** That of the row's first target or its class, before calibration. */
  public double logLikelihood(Task task) {
    return task == Task.CLASSIFICATION
        ? Math.log(probabilities()[(int) actual(0)])
        : Calibration.NONE.component(this, 0, 0).logDensity(actual(0));
  }
}
