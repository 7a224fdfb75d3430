package dev.dkm.engine.internal.compute;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Polynomial coefficients, lowest power first. */
final class Series {

  /**
   * {@code arccos(x) / sqrt(1 - x)} in powers of {@code x - 1/2}, interpolated at the Chebyshev
   * points of [0, 1].
   */
  static final double[] ACOS_32 = {
    1.480960958929524,
    -0.15203217091386312,
    0.04411986507934633,
    -0.017194562107523174,
    0.0076613439928546224,
    -0.0037281114218446496,
    0.002250439234099265,
    -0.0012117377698107649
  };

  static final double[] ACOS_64 = {
    1.480960979386122,
    -0.15203218246932998,
    0.04411725327191362,
    -0.017193086872113336,
    0.007712865609357965,
    -0.0037572001331084735,
    0.001931978870102784,
    -0.001032133061272439,
    0.000567301356180624,
    -0.00031873685018492053,
    0.00018223959475931813,
    -0.00010569168271478565,
    6.203221904292069e-05,
    -3.676959820096348e-05,
    2.1937981965789945e-05,
    -1.3211219402301283e-05,
    8.218239069662307e-06,
    -5.012936008161421e-06,
    2.4445712408269957e-06,
    -1.498863518238499e-06,
    1.9815154283771593e-06,
    -1.2332156694260748e-06
  };

  private Series() {}

  static double[] exp(int degree) {
    double[] terms = new double[degree + 1];
    for (long power = 0, factorial = 1; power <= degree; factorial *= ++power) {
      terms[(int) power] = 1.0 / factorial;
    }
    return terms;
  }

  /** {@code 2 atanh(s) / s} in powers of s squared. */
  static double[] atanh(int degree) {
    return IntStream.rangeClosed(0, degree).mapToDouble(k -> 2.0 / (2 * k + 1)).toArray();
  }

  /** {@code sin(r) / r} in powers of r squared. */
  static double[] sin(int degree) {
    double[] terms = new double[degree + 1];
    Arrays.setAll(terms, k -> k == 0 ? 1 : -terms[k - 1] / (2.0 * k * (2 * k + 1)));
    return terms;
  }
}
