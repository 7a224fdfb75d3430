package dev.dkm.core.internal.blend;

/** One member's distribution of a new measurement, in the model's units. */
public interface Component {
  double mean();

  double variance();

  /** The part of the variance that is not noise. */
  double modelVariance();

  /**
   * The mean of a measurement, were the latent function so many standard deviations from its own
   * mean.
   */
  double meanAt(double deviations);

  double cdf(double y);

  double logDensity(double y);
}
