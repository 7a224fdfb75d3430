package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.NumericalException;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.blend.Vote;
import java.util.List;
import java.util.Map;

/**
 * One trained member. Threads may share it.
 *
 * @param learner the id of its learner
 * @param targets their number; 1 for classes
 * @param losses at evenly spaced steps of its training
 */
public record Member(
    String learner,
    int targets,
    Map<String, Matrix> weights,
    Predictor predictor,
    List<Double> losses) {
  /** Some members' votes on the rows that each left out. */
  public static List<Vote> votes(List<Member> members, Rows examples, List<int[]> heldOut) {
    return Vote.heldOut(
        examples, members.stream().<Predictor>map(member -> member::predict).toList(), heldOut);
  }

  public Member withLosses(List<Double> others) {
    return new Member(learner, targets, weights, predictor, others);
  }

  /** Its learner's prediction, once that is known to be finite. */
  public Marginals predict(Rows rows) {
    Marginals marginals = predictor.predict(rows);
    if (marginals.variances(0).length != rows.size()) {
      throw new InputException(
          "The learner '%s' predicted %d rows of %d; have it predict each.",
          learner, marginals.variances(0).length, rows.size());
    }
    for (int target = 0; target < targets; target++) {
      check(marginals.means(target));
      check(marginals.variances(target));
    }
    return marginals;
  }

  private static void check(double[] values) {
    for (double value : values) {
      if (!Double.isFinite(value)) {
        throw new NumericalException(
            "A prediction is "
                + value
                + "; the kernel overflows or is undefined for these inputs.");
      }
    }
  }
}
