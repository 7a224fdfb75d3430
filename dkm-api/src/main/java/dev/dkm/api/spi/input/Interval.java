package dev.dkm.api.spi.input;

/**
 * The numbers between two ends that are worth telling apart, laid along the places from 0 to 1.
 *
 * @param step a power of ten, of which they are multiples
 * @param whole whether nothing lies between those
 * @param knee 0 for an even scale; otherwise the scale is logarithmic from about here on
 */
public record Interval(double low, double high, double step, boolean whole, double knee) {

  /**
   * Keeps three to five digits of the range, since more would only be noise to whoever sets up a
   * measurement.
   *
   * @param resolution the last digit of the values so far; 1 for whole numbers only
   */
  public static Interval of(double low, double high, double resolution, double knee) {
    boolean whole = resolution == 1 && low % 1 == 0 && high % 1 == 0;
    double span =
        high == low
            ? Math.abs(low) + 1e-300
            : knee > 0 ? Math.min(high - low, Math.max(low, knee)) : high - low;
    double step = Math.max(digit(span / 1e5), Math.min(resolution, digit(span / 1e3)));
    return new Interval(low, high, whole ? 1 : step, whole, knee);
  }

  /**
   * The inverse hyperbolic sine of a value over a knee, which is a logarithm that also takes 0.
   * With no knee it is the value.
   */
  public static double bent(double value, double knee) {
    if (knee == 0) {
      return value;
    }
    double size = Math.abs(value) / knee;
    return Math.copySign(StrictMath.log(size + StrictMath.hypot(size, 1)), value);
  }

  /** The reverse of {@link #bent}. */
  public static double unbent(double value, double knee) {
    return knee == 0 ? value : knee * StrictMath.sinh(value);
  }

  /** The number at a place. */
  public double at(double place) {
    double value = unbent(start() + place * (end() - start()), knee);
    return rounded(value, knee > 0 ? Math.max(step, digit(Math.abs(value) / 1e3)) : step);
  }

  /** A number's place, which is outside 0 to 1 if the number is beyond an end. */
  public double place(double value) {
    return (bent(value, knee) - start()) / (end() - start());
  }

  /** The nearest of its numbers. */
  public double nearest(double value) {
    return rounded(value, step);
  }

  private double rounded(double value, double unit) {
    double count = Math.rint(value / unit);
    // Dividing by a whole power of ten gives the double that is nearest to the decimal.
    return Math.max(low, Math.min(high, unit < 1 ? count / Math.rint(1 / unit) : count * unit))
        + 0.0;
  }

  private double start() {
    return bent(low - step / 2, knee);
  }

  private double end() {
    return bent(high + step / 2, knee);
  }

  private static double digit(double value) {
    return Math.pow(10, Math.max(-300, Math.floor(Math.log10(value) + 1e-9)));
  }
}
