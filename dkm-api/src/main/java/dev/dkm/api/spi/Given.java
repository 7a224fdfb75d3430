package dev.dkm.api.spi;

import dev.dkm.api.internal.Values;
import java.util.Optional;

/**
 * What a user says of a parameter: {@code 12} starts it there, {@code 12!} fixes it, and {@code
 * 12~0.1} also puts a prior around it.
 *
 * @param value NaN for {@code ~0.1}, a prior around the usual start
 * @param spread the prior's standard deviation: 0 if the value is fixed, and infinite if there is
 *     no prior
 */
public record Given(double value, double spread) {

  /** Empty if it has none of the three forms. */
  public static Optional<Given> parse(Object setting) {
    String[] parts = setting.toString().replaceFirst("!$", "~0").split("~", -1);
    double value = Values.parse(parts[0]);
    double spread = parts.length == 2 ? Values.parse(parts[1]) : Double.POSITIVE_INFINITY;
    boolean usual = parts.length == 2 && parts[0].isBlank();
    return parts.length <= 2
            && (Double.isFinite(value) || usual)
            && (spread > 0 || (spread == 0 && !usual))
        ? Optional.of(new Given(value, spread))
        : Optional.empty();
  }

  /** Whether the parameter is not learned. */
  public boolean isFixed() {
    return spread == 0;
  }

  /** For the parameter {@code (this / unit)^power}. */
  public Given converted(double unit, int power) {
    return new Given(Math.pow(value / unit, power), spread * power);
  }
}
