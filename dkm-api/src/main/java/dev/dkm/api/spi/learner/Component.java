package dev.dkm.api.spi.learner;

/** One member's distribution of a new measurement, in the model's units. */
public interface Component {

  /** The expected value. */
  double mean();

  /** The variance, noise included. */
  double variance();

  /** The part of the variance that is not noise. */
  double modelVariance();

  /**
   * What a draw gives, where the latent function is so many standard deviations from its own mean.
   */
  double meanAt(double deviations);

  /** The probability of a measurement at or below a value. */
  double cdf(double y);

  /** The log-density at a value. */
  double logDensity(double y);
}
