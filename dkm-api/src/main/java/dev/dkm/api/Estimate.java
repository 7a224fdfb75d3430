package dev.dkm.api;

/** The distribution of a new measurement, in the target's units. Only the library implements it. */
public interface Estimate {
  /** The expected value. */
  double mean();

  /** The standard deviation, noise included. */
  double sd();

  /** The standard deviation without the noise. */
  double modelSd();

  /** The probability of a measurement at or below a value. */
  double cdf(double value);

  /** The value at which {@link #cdf} reaches a probability: 0.05 and 0.95 bound a 90% interval. */
  double quantile(double probability);

  /** The log-density at a value; for counts, the log-probability. */
  double logDensity(double value);
}
