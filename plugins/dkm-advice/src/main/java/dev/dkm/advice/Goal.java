package dev.dkm.advice;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Cells;
import dev.dkm.api.math.Densities;
import java.util.List;
import java.util.Locale;

/**
 * A target to raise, to lower or to bring to a value. Its score is higher for a better value.
 *
 * @param direction 1, -1, or 0 for a value to hit
 */
record Goal(int target, int direction, double value) {

  /** Below this, the two terms of the improvement cancel and its asymptote takes over. */
  private static final double FAR = -30;

  /** Within so many standard deviations of a value, the density counts as flat. */
  private static final double NARROW = 0.02;

  static Goal parse(String text, List<String> targets) {
    int sign = text.lastIndexOf('=');
    int target = targets.indexOf(text.substring(0, Math.max(0, sign)).strip());
    String aim = text.substring(sign + 1).strip().toLowerCase(Locale.ROOT);
    int direction =
        aim.matches("max(imi[sz]e|imum)?") ? 1 : aim.matches("min(imi[sz]e|imum)?") ? -1 : 0;
    double value = direction == 0 ? Cells.number(aim, false) : 0;
    if (target < 0 || !Double.isFinite(value)) {
      throw new InputException(
          "--goals has '%s'; write NAME=max, NAME=min or NAME=VALUE for any of the model's targets,"
              + " which are %s.",
          text, String.join(", ", targets));
    }
    return new Goal(target, direction, value);
  }

  double score(double y) {
    return direction == 0 ? -Math.abs(y - value) : direction * y;
  }

  /** The logarithm of the expected excess of a Gaussian target's score over a level. */
  double logExcess(double mean, double sd, double level) {
    double spread = Math.max(sd, 1e-150 + 1e-12 * Math.abs(mean));
    if (direction != 0) {
      return Math.log(spread) + logImprovement((score(mean) - level) / spread);
    }
    double z = score(mean) / spread;
    double reach = Math.max(1e-150, -level / spread);
    if (reach * Math.max(1, -z) < NARROW) {
      return Math.log(spread) + 2 * Math.log(reach) + logBell(z);
    }
    // The excess is a triangle around the value, which is a sum of three ramps.
    double first = logImprovement(z + reach);
    return Math.log(spread)
        + first
        + Math.log(
            Math.max(
                Double.MIN_NORMAL,
                1
                    - 2 * Math.exp(logImprovement(z) - first)
                    + Math.exp(logImprovement(z - reach) - first)));
  }

  /**
   * The logarithm of {@code z Phi(z) + phi(z)}, with Phi taken out so that nothing underflows
   * (Ament et al. 2023).
   */
  private static double logImprovement(double z) {
    if (z <= FAR) {
      return logBell(z) - Math.log(z * z + 3);
    }
    double logCdf = Densities.logNormalCdf(z);
    return Math.log(Math.exp(logBell(z) - logCdf) + z) + logCdf;
  }

  private static double logBell(double z) {
    return -(z * z + Math.log(2 * Math.PI)) / 2;
  }
}
