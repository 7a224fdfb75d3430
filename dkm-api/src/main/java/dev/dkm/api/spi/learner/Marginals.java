package dev.dkm.api.spi.learner;

import dev.dkm.api.math.Matrix;
import java.util.List;
import java.util.Optional;

/**
 * A member's distribution at each of some rows, in the model's units and before calibration. A
 * regression's is a Gaussian latent value, and how measurements arise from it. Nobody changes the
 * arrays.
 */
public interface Marginals {
  /**
   * A regression's, under Gaussian noise.
   *
   * @param means [rows, targets]
   * @param variances [rows, targets], without the noise
   * @param noise its variance for each target
   */
  static Marginals gaussian(Matrix means, Matrix variances, double... noise) {
    return new GaussianMarginals(means, variances, noise);
  }

  /** A classifier's, from probabilities as [rows, classes]. */
  static Marginals ofClasses(Matrix probabilities) {
    return new ClassMarginals(probabilities);
  }

  /** A target's latent mean in each row; for classes, any number of logits in each. */
  double[] means(int target);

  /** A target's latent variance in each row. */
  double[] variances(int target);

  /** For a regression: how a row's measurement arises, as a mixture. */
  List<Observation> observations(int row, int target);

  /**
   * A row's distribution, from a learner that {@link Learner#checksItself} and so needs no
   * calibration. It replaces the observations.
   */
  default Optional<Component> finished(int row, int target) {
    return Optional.empty();
  }

  /** For a classifier: a row's probabilities. */
  double[] probabilities(int row);

  /**
   * The same at a few plausible values of the latent function, whose disagreement shows what a
   * label would teach.
   */
  default List<double[]> plausibleProbabilities(int row) {
    return List.of(probabilities(row));
  }
}
