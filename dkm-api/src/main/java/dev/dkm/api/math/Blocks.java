package dev.dkm.api.math;

import dev.dkm.api.InputException;
import java.util.function.Function;

/**
 * A Gram matrix over M inducing points (i) and the data (t), as the blocks that inference needs.
 *
 * @param ii shared, [M, M]
 * @param ti data, [rows, M]
 * @param t data, [rows, 1]: the diagonal of the data's own block
 */
public record Blocks(Expr ii, Expr ti, Expr t) {
  /** Checks that the shapes agree. */
  public Blocks {
    int m = ii.columns();
    if (!ii.shape().equals(Shape.shared(m, m))
        || ti.shape().kind() != Shape.Kind.DATA
        || ti.columns() != m
        || !t.shape().equals(ti.shape().withColumns(1))) {
      throw new InputException(
          "The blocks are %s, %s and %s; expected [M, M], [rows, M] and [rows, 1].",
          ii.shape(), ti.shape(), t.shape());
    }
  }

  /** The inner products of data rows and inducing inputs, divided by the number of features. */
  public static Blocks of(Expr features, Expr inducing) {
    double d = features.columns();
    Expr across = Matrices.transpose(inducing.div(d));
    return new Blocks(
        Matrices.product(inducing, across),
        Matrices.product(features, across),
        Sums.squaresPerRow(features).div(d));
  }

  /** The number of inducing points, M. */
  public int inducingCount() {
    return ii.columns();
  }

  /** A kernel applied to every pair of points. */
  public Blocks map(Function<Gram, Expr> kernel) {
    Expr diagonal = Matrices.diagonal(ii);
    Expr across = Matrices.transpose(diagonal);
    return new Blocks(
        kernel.apply(new Gram(ii, diagonal, across)).broadcastTo(ii.shape()),
        kernel.apply(new Gram(ti, t, across)).broadcastTo(ti.shape()),
        kernel.apply(new Gram(t, t, t)).broadcastTo(t.shape()));
  }

  /** The sum of two Gram matrices on the same points. */
  public Blocks plus(Blocks other) {
    if (!ti.shape().equals(other.ti.shape())) {
      throw new InputException(
          "Cannot add blocks of %s and %s; give both the same size and inducing count.",
          ti.shape(), other.ti.shape());
    }
    return new Blocks(ii.plus(other.ii), ti.plus(other.ti), t.plus(other.t));
  }

  /** Every block times a scalar. */
  public Blocks times(Expr scale) {
    return new Blocks(ii.times(scale), ti.times(scale), t.times(scale));
  }

  /** A scalar added to the inducing and data diagonals, and not to the cross block. */
  public Blocks plusDiagonal(Expr amount) {
    return new Blocks(Matrices.addDiagonal(ii, amount), ti, t.plus(amount));
  }

  /** The data blocks averaged over each image's positions. */
  public Blocks pooled() {
    return new Blocks(ii, Windows.pool(ti), Windows.pool(t));
  }

  /** These blocks in the basis where {@code ii} is the identity. */
  public Whitened whiten() {
    Expr chol = Matrices.cholesky(ii);
    Expr z = Matrices.product(ti, Matrices.transpose(Matrices.invertLower(chol)));
    return new Whitened(chol, z, t.minus(Sums.squaresPerRow(z)).max(0));
  }
}
