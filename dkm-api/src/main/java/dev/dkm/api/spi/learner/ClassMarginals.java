package dev.dkm.api.spi.learner;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Matrix;
import java.util.Arrays;
import java.util.List;

/** See {@link Marginals#ofClasses}. */
final class ClassMarginals implements Marginals {
  private static final double LEAST = 1e-12;
  private final Matrix probabilities;
  private final double[] logits;
  private final double[] variances;

  ClassMarginals(Matrix probabilities) {
    this.probabilities = probabilities;
    this.logits = Arrays.stream(probabilities.toArray()).map(p -> Math.log(p + LEAST)).toArray();
    this.variances = new double[probabilities.rows()];
  }

  @Override
  public double[] means(int target) {
    return logits;
  }

  @Override
  public double[] variances(int target) {
    return variances;
  }

  @Override
  public List<Observation> observations(int row, int target) {
    throw new InputException(
        "A learner predicts classes for numbers; have it use Marginals.gaussian, or offer nothing"
            + " for them.");
  }

  @Override
  public double[] probabilities(int row) {
    return probabilities.row(row);
  }
}
