package dev.dkm.engine.internal.compute;

import static dev.dkm.engine.internal.compute.DoubleSimd.LANES;
import static dev.dkm.engine.internal.compute.DoubleSimd.S;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;

/**
 * exp, log and arccos as polynomials. The JDK's vector versions give different bits before and
 * after JIT compilation, which would make training unrepeatable.
 */
final class DoubleFunctions {
  private static final boolean WIDE = Double.SIZE == 64;
  private static final int MANTISSA = WIDE ? 52 : 23;
  private static final int BIAS = Double.MAX_EXPONENT;

  /** Adding this rounds to a whole number k, and leaves k plus the bias in the lowest bits. */
  private static final double ROUNDER = (double) (3L << (MANTISSA - 1)) + BIAS;

  private static final double LN2_HIGH = (double) 0.693359375;
  private static final double LN2_LOW = (double) -2.1219444005469057e-4;
  private static final double EXP_MAX = WIDE ? 709 : 88;

  /** Below this the result is 0, well clear of the subnormal numbers that slow some processors. */
  private static final double EXP_MIN = WIDE ? -700 : -80;

  /** The coefficients of one pass of {@link #horner}. */
  private static final int DEGREE = 7;

  private DoubleFunctions() {}

  /** {@code exp(x) = 2^k exp(r)} with {@code |r| <= ln(2) / 2}, by Taylor's series. */
  static void exp(double[] a, int aAt, double[] out, int outAt, int n) {
    DoubleVector one = DoubleVector.broadcast(S, (double) 1);
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      DoubleVector rounded =
          x.fma(
              DoubleVector.broadcast(S, (double) 1.4426950408889634),
              DoubleVector.broadcast(S, ROUNDER));
      DoubleVector k = rounded.sub(DoubleVector.broadcast(S, ROUNDER));
      DoubleVector r =
          k.fma(
              DoubleVector.broadcast(S, -LN2_LOW), k.fma(DoubleVector.broadcast(S, -LN2_HIGH), x));
      DoubleVector p = DoubleVector.broadcast(S, (double) (WIDE ? 1.0 / 479001600 : 1.0 / 5040));
      if (WIDE) {
        p =
            p.fma(r, DoubleVector.broadcast(S, (double) (1.0 / 39916800)))
                .fma(r, DoubleVector.broadcast(S, (double) (1.0 / 3628800)))
                .fma(r, DoubleVector.broadcast(S, (double) (1.0 / 362880)))
                .fma(r, DoubleVector.broadcast(S, (double) (1.0 / 40320)))
                .fma(r, DoubleVector.broadcast(S, (double) (1.0 / 5040)));
      }
      p =
          p.fma(r, DoubleVector.broadcast(S, (double) (1.0 / 720)))
              .fma(r, DoubleVector.broadcast(S, (double) (1.0 / 120)))
              .fma(r, DoubleVector.broadcast(S, (double) (1.0 / 24)))
              .fma(r, DoubleVector.broadcast(S, (double) (1.0 / 6)))
              .fma(r, DoubleVector.broadcast(S, (double) 0.5))
              .fma(r, one)
              .fma(r, one);
      p.mul(
              rounded
                  .reinterpretAsLongs()
                  .lanewise(VectorOperators.LSHL, MANTISSA)
                  .reinterpretAsDoubles())
          .blend(DoubleVector.zero(S), x.lt(DoubleVector.broadcast(S, EXP_MIN)))
          .blend(
              DoubleVector.broadcast(S, Double.POSITIVE_INFINITY),
              DoubleVector.broadcast(S, EXP_MAX).lt(x))
          .intoArray(out, outAt + i);
    }
  }

  /**
   * {@code log(2^k m) = k ln(2) + 2 atanh(s)}, where {@code s = (m - 1) / (m + 1)} and m is near 1.
   */
  static void log(double[] a, int aAt, double[] out, int outAt, int n, double[] scratch) {
    int second = n + Compute.SLACK;
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      var exponent =
          x.mul(DoubleVector.broadcast(S, (double) 1.4142135623730951))
              .reinterpretAsLongs()
              .lanewise(VectorOperators.LSHR, MANTISSA);
      DoubleVector m =
          x.div(exponent.lanewise(VectorOperators.LSHL, MANTISSA).reinterpretAsDoubles());
      DoubleVector s =
          m.sub(DoubleVector.broadcast(S, (double) 1))
              .div(m.add(DoubleVector.broadcast(S, (double) 1)));
      s.intoArray(scratch, second + i);
      s.mul(s).intoArray(scratch, i);
    }
    polynomial(Series.ATANH, WIDE ? 14 : 7, scratch, out, outAt, n);
    addExponent(a, aAt, out, outAt, n, scratch);
    for (int i = 0; i < n; i++) {
      if (!(a[aAt + i] >= Double.MIN_NORMAL && a[aAt + i] <= Double.MAX_VALUE / 2)) {
        out[outAt + i] = (double) StrictMath.log(a[aAt + i]);
      }
    }
  }

  private static void addExponent(
      double[] a, int aAt, double[] out, int outAt, int n, double[] scratch) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector k =
          DoubleVector.fromArray(S, a, aAt + i)
              .mul(DoubleVector.broadcast(S, (double) 1.4142135623730951))
              .reinterpretAsLongs()
              .lanewise(VectorOperators.LSHR, MANTISSA)
              .or(DoubleVector.broadcast(S, ROUNDER - BIAS).reinterpretAsLongs())
              .reinterpretAsDoubles()
              .sub(DoubleVector.broadcast(S, ROUNDER));
      DoubleVector series =
          DoubleVector.fromArray(S, out, outAt + i)
              .mul(DoubleVector.fromArray(S, scratch, n + Compute.SLACK + i));
      k.fma(DoubleVector.broadcast(S, LN2_HIGH), k.fma(DoubleVector.broadcast(S, LN2_LOW), series))
          .intoArray(out, outAt + i);
    }
  }

  /** {@code arccos(x) = sqrt(1 - x) P(x - 1/2)} on [0, 1], and {@code pi - arccos(-x)} below. */
  static void acos(double[] a, int aAt, double[] out, int outAt, int n, double[] scratch) {
    for (int i = 0; i < n; i += LANES) {
      DoubleVector.fromArray(S, a, aAt + i)
          .abs()
          .sub(DoubleVector.broadcast(S, (double) 0.5))
          .intoArray(scratch, i);
    }
    polynomial(WIDE ? Series.ACOS_64 : Series.ACOS_32, WIDE ? 21 : 7, scratch, out, outAt, n);
    for (int i = 0; i < n; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(S, a, aAt + i);
      DoubleVector angle =
          DoubleVector.broadcast(S, (double) 1)
              .sub(x.abs())
              .sqrt()
              .mul(DoubleVector.fromArray(S, out, outAt + i));
      angle
          .blend(DoubleVector.broadcast(S, (double) Math.PI).sub(angle), x.lt(DoubleVector.zero(S)))
          .intoArray(out, outAt + i);
    }
  }

  private static void polynomial(
      @Wide double[] terms, int degree, double[] x, double[] out, int outAt, int n) {
    Arrays.fill(out, outAt, outAt + n, (double) terms[degree]);
    for (int at = degree - DEGREE; at >= 0; at -= DEGREE) {
      horner(terms, at, x, out, outAt, n);
    }
  }

  private static void horner(
      @Wide double[] terms, int at, double[] x, double[] out, int outAt, int n) {
    DoubleVector c0 = DoubleVector.broadcast(S, (double) terms[at]);
    DoubleVector c1 = DoubleVector.broadcast(S, (double) terms[at + 1]);
    DoubleVector c2 = DoubleVector.broadcast(S, (double) terms[at + 2]);
    DoubleVector c3 = DoubleVector.broadcast(S, (double) terms[at + 3]);
    DoubleVector c4 = DoubleVector.broadcast(S, (double) terms[at + 4]);
    DoubleVector c5 = DoubleVector.broadcast(S, (double) terms[at + 5]);
    DoubleVector c6 = DoubleVector.broadcast(S, (double) terms[at + 6]);

    for (int i = 0; i < n; i += LANES) {
      DoubleVector t = DoubleVector.fromArray(S, x, i);
      DoubleVector.fromArray(S, out, outAt + i)
          .fma(t, c6)
          .fma(t, c5)
          .fma(t, c4)
          .fma(t, c3)
          .fma(t, c2)
          .fma(t, c1)
          .fma(t, c0)
          .intoArray(out, outAt + i);
    }
  }
}
