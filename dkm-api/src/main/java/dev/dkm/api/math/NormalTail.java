package dev.dkm.api.math;

/** The functions that derive from the normal distribution's tail, as formulas. */
final class NormalTail {
  private static final double PIVOT = 3.75;

  /**
   * {@code (1 + 2x) exp(x^2) erfc(x)} in powers of {@code (x - PIVOT) / (x + PIVOT)}: its Chebyshev
   * series, cut where the error is 4e-15.
   */
  private static final double[] SERIES = {
    1.237512630837826,
    -0.14024059858550614,
    0.003585415485848939,
    0.08227673848712326,
    -0.10880393015656944,
    0.09230432122636285,
    -0.05869339836390185,
    0.02836227675655929,
    -0.009746581339051257,
    0.001755629517763133,
    0.0002937219387082432,
    -0.0002901663230666779,
    5.162491313848344e-05,
    2.24100608424213e-05,
    -1.1398227380581017e-05,
    -1.00838498510115e-06,
    1.694748729665871e-06,
    -2.7729509413608752e-08,
    -2.137251717389607e-07,
    8.522174092101268e-09,
    1.7435580003456993e-08
  };

  private NormalTail() {}

  static Expr erf(Expr x) {
    Expr bell = x.square().negate().exp();
    Expr size = scaled(x.abs()).times(bell).negate().plus(1);
    return x.select(size, size.negate()).withDerivative(x, bell.times(2 / Math.sqrt(Math.PI)));
  }

  static Expr logCdf(Expr z) {
    Expr exponent = z.square().div(-2);
    Expr tail = scaled(z.abs().div(Math.sqrt(2))).div(2);
    Expr rest = z.select(tail.times(exponent.exp()).negate().plus(1), tail);
    Expr outside = z.select(Expr.of(0), exponent);
    return rest.log()
        .plus(outside)
        .withDerivative(
            z, z.select(exponent.exp(), Expr.of(1)).div(rest).div(Math.sqrt(2 * Math.PI)));
  }

  /** {@code exp(x^2) erfc(x)}, for x of at least 0. */
  private static Expr scaled(Expr x) {
    Expr q = x.plus(PIVOT).reciprocal().times(-2 * PIVOT).plus(1);
    Expr sum = Expr.of(SERIES[SERIES.length - 1]);
    for (int power = SERIES.length - 2; power >= 0; power--) {
      sum = sum.times(q).plus(SERIES[power]);
    }
    return sum.div(x.times(2).plus(1));
  }

  static double cdf(double z) {
    double tail = scaledTail(z) * Math.exp(-z * z / 2);
    return z > 0 ? 1 - tail : tail;
  }

  /** The mass beyond z, over {@code exp(-z^2 / 2)}. */
  static double scaledTail(double z) {
    double x = Math.abs(z) / Math.sqrt(2);
    double q = 1 - 2 * PIVOT / (x + PIVOT);
    double sum = 0;
    for (int power = SERIES.length - 1; power >= 0; power--) {
      sum = sum * q + SERIES[power];
    }
    return sum / (1 + 2 * x) / 2;
  }
}
