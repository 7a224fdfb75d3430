package dev.dkm.advice;

import dev.dkm.api.math.Densities;

/** What measuring a row is worth. */
record Acquisition(int direction, double best) {

  /** Below this, the two terms of the improvement cancel and its asymptote takes over. */
  private static final double FAR = -30;

  /**
   * The logarithm of the expected improvement on the best; with no direction, of the standard
   * deviation.
   */
  double logValue(double mean, double sd) {
    double spread = Math.max(sd, Double.MIN_NORMAL + 1e-12 * Math.abs(mean));
    return Math.log(spread)
        + (direction == 0 ? 0 : logImprovement(direction * (mean - best) / spread));
  }

  /** After a row has been chosen, and is believed to have its mean. */
  Acquisition after(double mean) {
    return direction * (mean - best) > 0 ? new Acquisition(direction, mean) : this;
  }

  /**
   * The logarithm of {@code z Phi(z) + phi(z)}, with Phi taken out so that nothing underflows
   * (Ament et al. 2023).
   */
  private static double logImprovement(double z) {
    double logBell = -(z * z + Math.log(2 * Math.PI)) / 2;
    double logCdf = Densities.logNormalCdf(z);
    return z > FAR
        ? Math.log(Math.exp(logBell - logCdf) + z) + logCdf
        : logBell - Math.log(z * z + 3);
  }
}
