package dev.dkm.tables.column;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Parameters;

/**
 * A row holds its entries with the training rows, its own entry, and its number among those rows.
 */
final class PrecomputedKernel implements ColumnKernel {
  @Override
  public Expr evaluate(Columns pairs, Parameters parameters) {
    int n = pairs.count() - 2;
    if (n < 1) {
      throw new InputException("It has no Gram matrix to read; use --precomputed.");
    }
    Expr numbers = Expr.of(Matrix.of(1, pairs.count(), (i, j) -> j < n ? j : -1));
    return pairs.cross(
        x -> x,
        x ->
            pairs.isDiagonal()
                ? Expr.of(Matrix.of(1, n + 2, (i, j) -> j == n ? 1 : 0))
                : Expr.of(0.5).greaterThan(Matrices.column(x, n + 1).minus(numbers).abs()));
  }

  @Override
  public boolean needsRealRows() {
    return true;
  }
}
