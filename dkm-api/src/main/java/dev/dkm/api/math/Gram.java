package dev.dkm.api.math;

/** The three Gram entries of a pair of points, of which a kernel is a function. */
public record Gram(Expr xy, Expr xx, Expr yy) {
  private static final double FLOOR = 1e-12;

  /** {@code max(xx + yy - 2 xy, 0)}. */
  public Expr squaredDistance() {
    return xy.times(-2).plus(xx).plus(yy).max(0);
  }

  /** {@code sqrt(xx * yy)}, with each factor floored at 1e-12 so that it is never 0. */
  public Expr norm() {
    return root(xx).times(root(yy));
  }

  /** {@code xy / norm()}, clamped to [-1, 1]. */
  public Expr cosine() {
    return xy.times(root(xx).reciprocal()).times(root(yy).reciprocal()).clamp(-1, 1);
  }

  private static Expr root(Expr square) {
    return square.max(FLOOR).sqrt();
  }
}
