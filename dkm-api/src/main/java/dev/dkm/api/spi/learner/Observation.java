package dev.dkm.api.spi.learner;

import dev.dkm.api.spi.ScalarLikelihood;

/** How a measurement y arises from a latent value f, at one row. */
public interface Observation {
  /** The family in which y is f plus Gaussian noise. */
  String GAUSSIAN = "f plus Gaussian noise";

  /**
   * Says what f means. A blend averages the latent values of parts in one family, and otherwise
   * mixes their distributions.
   */
  String family();

  /** The distribution of y. */
  ScalarLikelihood.Conditional given(double f);

  /** {@code log p(y | f)}. */
  double logDensity(double y, double f);

  /** Its share among a row's observations. */
  default double weight() {
    return 1;
  }
}
