package dev.dkm.api.math;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An immutable formula for a matrix. Building one computes nothing: the engine differentiates it,
 * fuses it with its neighbours and runs it as vector code.
 *
 * <p>The methods here work entry by entry, and repeat an operand that has a single row or column.
 * {@link Matrices}, {@link Sums} and {@link Windows} have the operations on whole matrices.
 */
public final class Expr {
  private static final AtomicLong COUNT = new AtomicLong();

  private final Node node;
  private final long serial = COUNT.getAndIncrement();

  /**
   * For the engine only.
   *
   * @hidden
   */
  public Expr(Node node) {
    this.node = node;
  }

  /** A number. */
  public static Expr of(double value) {
    return Node.with(Op.CONSTANT, Shape.SCALAR, value);
  }

  /** A fixed matrix that all examples share. */
  public static Expr of(Matrix value) {
    return Node.with(Op.CONSTANT, Shape.shared(value.rows(), value.columns()), value);
  }

  /**
   * For the engine only.
   *
   * @hidden
   */
  public Node node() {
    return node;
  }

  /**
   * For the engine only: rises in the order of creation.
   *
   * @hidden
   */
  public long serial() {
    return serial;
  }

  /** The shape of the value. */
  public Shape shape() {
    return node.shape();
  }

  /** The number of columns. */
  public int columns() {
    return shape().columns();
  }

  /** The sum. */
  public Expr plus(Expr other) {
    return binary(Op.ADD, other);
  }

  /** The sum. */
  public Expr plus(double other) {
    return other == 0 ? this : plus(of(other));
  }

  /** The difference. */
  public Expr minus(Expr other) {
    return isRepeated(other) ? plus(other.negate()) : binary(Op.SUBTRACT, other);
  }

  /** The difference. */
  public Expr minus(double other) {
    return plus(-other);
  }

  /** The entrywise product. */
  public Expr times(Expr other) {
    return binary(Op.MULTIPLY, other);
  }

  /** The product. */
  public Expr times(double other) {
    return other == 1 ? this : times(of(other));
  }

  /** The quotient. */
  public Expr div(Expr other) {
    return isRepeated(other) ? times(other.reciprocal()) : binary(Op.DIVIDE, other);
  }

  /** The quotient. */
  public Expr div(double other) {
    return times(1 / other);
  }

  /** {@code -x}. */
  public Expr negate() {
    return times(-1);
  }

  /** {@code 1 / x}. */
  public Expr reciprocal() {
    return of(1).binary(Op.DIVIDE, this);
  }

  /** {@code x * x}. */
  public Expr square() {
    return times(this);
  }

  /** The square root. Its derivative is infinite at 0: see {@link #withDerivative}. */
  public Expr sqrt() {
    return unary(Op.SQRT);
  }

  /** The exponential. */
  public Expr exp() {
    return unary(Op.EXP);
  }

  /** The natural logarithm. */
  public Expr log() {
    return unary(Op.LOG);
  }

  /** The arccosine. Its derivative is infinite at -1 and 1: see {@link #withDerivative}. */
  public Expr acos() {
    return unary(Op.ACOS);
  }

  /**
   * The sine. As the cosine is, it is accurate up to about a million radians; in an image model, a
   * thousand.
   */
  public Expr sin() {
    return unary(Op.SIN);
  }

  /** The cosine. */
  public Expr cos() {
    return unary(Op.COS);
  }

  /** The hyperbolic tangent. */
  public Expr tanh() {
    Expr value = times(2).exp().plus(1).reciprocal().times(-2).plus(1);
    return value.withDerivative(this, value.square().negate().plus(1));
  }

  /** The error function. */
  public Expr erf() {
    return NormalTail.erf(this);
  }

  /**
   * The logarithm of the standard normal distribution function, which stays accurate far into the
   * tail.
   */
  public Expr logNormalCdf() {
    return NormalTail.logCdf(this);
  }

  /** The logarithm of the gamma function, for positive values. It runs as scalar code. */
  public Expr logGamma() {
    return unary(Op.LOG_GAMMA);
  }

  /** A power of a positive value. */
  public Expr pow(Expr exponent) {
    return log().times(exponent).exp();
  }

  /** A whole power of any value. */
  public Expr pow(int exponent) {
    if (exponent <= 0) {
      return exponent == 0 ? of(1) : pow(Math.negateExact(exponent)).reciprocal();
    }
    if (exponent == 1) {
      return this;
    }
    Expr even = pow(exponent / 2).square();
    return exponent % 2 == 0 ? even : even.times(this);
  }

  /** The larger of the two. At a tie the derivative is {@code other}'s. */
  public Expr max(Expr other) {
    return binary(Op.MAX, other);
  }

  /** The value with a floor, at and below which the derivative is 0. */
  public Expr max(double floor) {
    return clamp(floor, Double.POSITIVE_INFINITY);
  }

  /** The smaller of the two. At a tie the derivative is {@code other}'s. */
  public Expr min(Expr other) {
    return negate().max(other.negate()).negate();
  }

  /** The value with a ceiling, at and above which the derivative is 0. */
  public Expr min(double ceiling) {
    return clamp(Double.NEGATIVE_INFINITY, ceiling);
  }

  /**
   * {@code then} where this is above 0, and {@code otherwise} elsewhere. The value that is passed
   * over may be NaN, but its derivative must be finite.
   */
  public Expr select(Expr then, Expr otherwise) {
    Expr chosen = greaterThan(of(0));
    return chosen
        .gate(0.5, Double.POSITIVE_INFINITY, then)
        .plus(chosen.gate(Double.NEGATIVE_INFINITY, 0.5, otherwise));
  }

  /** The value held within bounds, at and beyond which the derivative is 0. */
  public Expr clamp(double floor, double ceiling) {
    return Node.with(Op.CLAMP, shape(), new Bounds(floor, ceiling), this);
  }

  /** The absolute value. */
  public Expr abs() {
    return max(negate());
  }

  /** 1 where this exceeds {@code other}, and 0 elsewhere. */
  public Expr greaterThan(Expr other) {
    return binary(Op.GREATER, other);
  }

  /** {@code log(1 + exp(x))}, without overflow. */
  public Expr softplus() {
    Expr value = max(0).plus(abs().negate().exp().plus(1).log());
    return value.withDerivative(this, minus(value).exp());
  }

  /**
   * This value with its derivative stated, for points where the chain rule would give NaN although
   * the derivative exists. The value then counts as a function of the stated variables alone; chain
   * one call for each.
   */
  public Expr withDerivative(Expr variable, Expr derivative) {
    List<Expr> inputs = new ArrayList<>(node.op() == Op.STATED ? node.inputs() : List.of(this));
    inputs.add(variable);
    inputs.add(derivative);
    return Node.of(Op.STATED, shape(), inputs.toArray(Expr[]::new));
  }

  /** This value repeated to fill a larger shape. */
  public Expr broadcastTo(Shape target) {
    if (!target.equals(shape().broadcast(target))) {
      throw new InputException("Shape %s does not broadcast to %s; sum it first.", shape(), target);
    }
    return target.equals(shape()) ? this : Node.of(Op.BROADCAST, target, this);
  }

  /** Negating or inverting an operand before it is repeated saves work. */
  private boolean isRepeated(Expr other) {
    return !other.shape().equals(shape().broadcast(other.shape()));
  }

  private Expr gate(double floor, double ceiling, Expr value) {
    return Node.with(
        Op.GATE, shape().broadcast(value.shape()), new Bounds(floor, ceiling), this, value);
  }

  private Expr unary(Op op) {
    return Node.of(op, shape(), this);
  }

  private Expr binary(Op op, Expr other) {
    return Node.of(op, shape().broadcast(other.shape()), this, other);
  }

  @Override
  public String toString() {
    return node.op() + " " + shape();
  }
}
