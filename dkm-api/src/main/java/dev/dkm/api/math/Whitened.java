package dev.dkm.api.math;

/**
 * Kernel blocks with the inducing points whitened.
 *
 * @param chol L, where {@code kii = L L'}
 * @param z {@code kti * inverse(L')}, [rows, M]
 * @param residual {@code max(kt - |z|^2, 0)}: the variance that the inducing points leave open
 */
public record Whitened(Expr chol, Expr z, Expr residual) {
  /** {@code KL(N(0, W W') || N(0, I)) = (|W|^2 - M) / 2 - log det W} for a triangular W. */
  public static Expr divergence(Expr w) {
    return Sums.total(w.square()).minus(w.columns()).times(0.5).minus(Matrices.logDeterminant(w));
  }

  /** The data's variance when the whitened inducing values have covariance {@code W W'}. */
  public Expr variance(Expr w) {
    return residual.plus(Sums.squaresPerRow(Matrices.product(z, w)));
  }

  /** The blocks that follow when {@code kii} is replaced by {@code G = (L W)(L W)'}. */
  public Blocks withGram(Expr w) {
    Expr root = Matrices.product(chol, w);
    Expr ti = Matrices.product(Matrices.product(z, w), Matrices.transpose(root));
    return new Blocks(Matrices.outer(root), ti, variance(w));
  }
}
