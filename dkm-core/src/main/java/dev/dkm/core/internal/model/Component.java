package dev.dkm.core.internal.model;

/** One member's distribution of a new measurement, in the model's units. */
interface Component {
  double mean();

  double variance();

  /** The part of the variance that is not noise. */
  double modelVariance();

  double cdf(double y);

  double logDensity(double y);
}
