package dev.dkm.engine.internal.compute;

import static dev.dkm.engine.internal.compute.Code.ABS;
import static dev.dkm.engine.internal.compute.Code.ADD;
import static dev.dkm.engine.internal.compute.Code.DIGAMMA;
import static dev.dkm.engine.internal.compute.Code.DIVIDE;
import static dev.dkm.engine.internal.compute.Code.EXPONENT;
import static dev.dkm.engine.internal.compute.Code.FMA;
import static dev.dkm.engine.internal.compute.Code.IF_EQUAL;
import static dev.dkm.engine.internal.compute.Code.IF_LESS;
import static dev.dkm.engine.internal.compute.Code.LOG_GAMMA;
import static dev.dkm.engine.internal.compute.Code.MULTIPLY;
import static dev.dkm.engine.internal.compute.Code.POWER;
import static dev.dkm.engine.internal.compute.Code.SQRT;
import static dev.dkm.engine.internal.compute.Code.SUBTRACT;

import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;

/**
 * The entrywise operations as terms of a formula. exp, log and arccos are polynomials: the JDK's
 * vector versions give different bits before and after JIT compilation, which would make training
 * unrepeatable.
 */
public final class Functions {
  private static final double LN2_HIGH = 0.693359375;
  private static final double LN2_LOW = -2.1219444005469057e-4;

  /** The first two have few bits, so their multiples are exact. */
  private static final double[] PI_PARTS = {3.140625, 0x1.fb4p-11, 1.5099579909783765e-7};

  private final FormulaBuilder f;
  private final boolean wide;
  private final int bias;

  /** The number whose last place is 1. */
  private final double whole;

  /** For numbers of so many bytes. */
  public Functions(FormulaBuilder formula, int bytes) {
    this.f = formula;
    this.wide = bytes == Double.BYTES;
    this.bias = wide ? Double.MAX_EXPONENT : Float.MAX_EXPONENT;
    this.whole = wide ? 0x1p52 : 0x1p23;
  }

  /** About how many vector operations one takes. */
  public static int weight(Op op) {
    return switch (op) {
      case EXP, SIN, COS -> 30;
      case LOG, ACOS -> 45;
      case CLAMP, GATE, SUM -> 3;
      default -> 1;
    };
  }

  /** An operation of one operand ignores {@code b}. */
  public int apply(Node node, int a, int b) {
    return switch (node.op()) {
      case ADD -> f.apply(ADD, a, b);
      case SUBTRACT -> f.apply(SUBTRACT, a, b);
      case MULTIPLY -> f.apply(MULTIPLY, a, b);
      case DIVIDE -> f.apply(DIVIDE, a, b);
      case MAX -> f.max(a, b);
      case GREATER -> f.apply(IF_LESS, b, a, c(1), c(0));
      case SQRT -> f.apply(SQRT, a);
      case EXP -> exp(a);
      case LOG -> log(a);
      case ACOS -> acos(a);
      case SIN -> sine(a, 0);
      case COS -> sine(a, 0.5);
      case LOG_GAMMA -> f.apply(LOG_GAMMA, a);
      case DIGAMMA -> f.apply(DIGAMMA, a);
      case CLAMP -> clamp(a, (Bounds) node.attribute());
      case GATE -> gate(a, b, (Bounds) node.attribute());
      case BROADCAST -> a;
      default -> throw new IllegalArgumentException(node.op() + " is not entrywise");
    };
  }

  private int clamp(int x, Bounds bounds) {
    int raised = Double.isInfinite(bounds.floor()) ? x : f.max(x, c(bounds.floor()));
    return Double.isInfinite(bounds.ceiling())
        ? raised
        : f.apply(IF_LESS, c(bounds.ceiling()), x, c(bounds.ceiling()), raised);
  }

  private int gate(int x, int value, Bounds bounds) {
    int above =
        Double.isInfinite(bounds.floor())
            ? value
            : f.apply(IF_LESS, c(bounds.floor()), x, value, c(0));
    return Double.isInfinite(bounds.ceiling())
        ? above
        : f.apply(IF_LESS, x, c(bounds.ceiling()), above, c(0));
  }

  /** {@code exp(x) = 2^k exp(r)} with {@code |r| <= ln(2) / 2}, by Taylor's series. */
  private int exp(int x) {
    // Adding this rounds to a whole number k, and leaves k plus the bias in the lowest bits.
    int rounder = c(1.5 * whole + bias);
    int rounded = f.apply(FMA, x, c(1.4426950408889634), rounder);
    int k = f.apply(SUBTRACT, rounded, rounder);
    int r = f.apply(FMA, k, c(-LN2_LOW), f.apply(FMA, k, c(-LN2_HIGH), x));
    int value =
        f.apply(MULTIPLY, polynomial(Series.exp(wide ? 12 : 7), r), f.apply(POWER, rounded));
    // The result is 0 well clear of the subnormal numbers, which slow some processors.
    int floored = f.apply(IF_LESS, x, c(wide ? -700 : -80), c(0), value);
    return f.apply(IF_LESS, c(wide ? 709 : 88), x, c(Double.POSITIVE_INFINITY), floored);
  }

  /**
   * {@code log(2^k m) = k ln(2) + 2 atanh(s)}, where {@code s = (m - 1) / (m + 1)} and m is near 1.
   */
  private int log(int x) {
    // Scaling lifts the subnormal numbers, and keeps the largest from overflowing.
    int scaled = f.apply(MULTIPLY, x, f.apply(IF_LESS, x, c(1), c(0x1p54), c(0.25)));
    int exponent = f.apply(EXPONENT, f.apply(MULTIPLY, scaled, c(1.4142135623730951)));
    int k =
        f.apply(
            SUBTRACT,
            exponent,
            f.apply(IF_LESS, x, c(1), c(whole + bias + 54), c(whole + bias - 2)));
    int m = f.apply(DIVIDE, scaled, f.apply(POWER, exponent));
    int s = f.apply(DIVIDE, f.apply(SUBTRACT, m, c(1)), f.apply(ADD, m, c(1)));
    int series =
        f.apply(MULTIPLY, s, polynomial(Series.atanh(wide ? 9 : 4), f.apply(MULTIPLY, s, s)));
    int value = f.apply(FMA, k, c(LN2_HIGH), f.apply(FMA, k, c(LN2_LOW), series));
    return f.apply(
        IF_LESS,
        c(0),
        x,
        f.apply(IF_LESS, x, c(Double.POSITIVE_INFINITY), value, x),
        f.apply(IF_EQUAL, x, c(0), c(Double.NEGATIVE_INFINITY), c(Double.NaN)));
  }

  /** {@code arccos(x) = sqrt(1 - x) P(x - 1/2)} on [0, 1], and {@code pi - arccos(-x)} below. */
  private int acos(int x) {
    int size = f.apply(ABS, x);
    int angle =
        f.apply(
            MULTIPLY,
            f.apply(SQRT, f.apply(SUBTRACT, c(1), size)),
            polynomial(wide ? Series.ACOS_64 : Series.ACOS_32, f.apply(SUBTRACT, size, c(0.5))));
    return f.apply(IF_LESS, x, c(0), f.apply(SUBTRACT, c(Math.PI), angle), angle);
  }

  /** {@code sin(x + turn pi) = +-sin(r)} with {@code |r| <= pi / 2}, by Taylor's series. */
  private int sine(int x, double turn) {
    int k = round(f.apply(FMA, x, c(1 / Math.PI), c(turn)));
    int multiple = f.apply(SUBTRACT, k, c(turn));
    int r = x;
    for (double part : PI_PARTS) {
      r = f.apply(FMA, multiple, c(-part), r);
    }
    int value =
        f.apply(MULTIPLY, r, polynomial(Series.sin(wide ? 10 : 6), f.apply(MULTIPLY, r, r)));
    int half = f.apply(MULTIPLY, k, c(0.5));
    return f.apply(IF_EQUAL, half, round(half), value, f.apply(MULTIPLY, value, c(-1)));
  }

  private int round(int x) {
    return f.apply(SUBTRACT, f.apply(ADD, x, c(1.5 * whole)), c(1.5 * whole));
  }

  /**
   * The last two steps are Horner's, for accuracy. The others run as two chains, which the
   * processor overlaps.
   */
  private int polynomial(double[] coefficients, int x) {
    int square = f.apply(MULTIPLY, x, x);
    int rest =
        f.apply(FMA, everyOther(coefficients, 3, square), x, everyOther(coefficients, 2, square));
    return f.apply(FMA, f.apply(FMA, rest, x, c(coefficients[1])), x, c(coefficients[0]));
  }

  private int everyOther(double[] coefficients, int power, int square) {
    return power + 2 >= coefficients.length
        ? c(coefficients[power])
        : f.apply(FMA, everyOther(coefficients, power + 2, square), square, c(coefficients[power]));
  }

  private int c(double value) {
    return f.constant(value);
  }
}
