package dev.dkm.engine;

import dev.dkm.engine.internal.compute.Compute;
import org.jspecify.annotations.Nullable;

/**
 * One row times a large matrix, whose time is that of reading the matrix. A row that is mostly
 * zeros, as indicators and ramps are, needs only a few of its lines. The sums have the same bits as
 * a tile's.
 */
final class SparseRow<A> {
  /** A smaller matrix stays in the cache. */
  static final int FEWEST_ENTRIES = 1 << 16;

  private final Compute<A> compute;
  private final ScaledSum<A> sum;
  private final int depth;
  private final int columns;

  /** The matrix line by line, which is copied when a row first needs it. */
  private volatile @Nullable A lines;

  /** For a matrix that is stored transposed. */
  SparseRow(Compute<A> compute, int depth, int columns) {
    this.compute = compute;
    this.sum = new ScaledSum<>(compute);
    this.depth = depth;
    this.columns = columns;
  }

  /** The matrix has changed. */
  void forget() {
    lines = null;
  }

  boolean suits(A row) {
    int zeros = 0;
    for (int k = 0; k < depth; k++) {
      zeros += compute.get(row, k) == 0 ? 1 : 0;
    }
    return 3 * zeros >= depth;
  }

  void multiply(Frame<A> frame, A row, A transposed, A result) {
    A matrix = lines;
    if (matrix == null) {
      matrix = compute.allocate(depth * columns);
      compute.copyTransposed(transposed, 0, depth, matrix, 0, columns, depth, columns);
      lines = matrix;
    }
    compute.fill(result, 0, columns, 0);
    for (int k = 0; k < depth; k++) {
      double entry = compute.get(row, k);
      if (entry != 0) {
        sum.add(
            frame,
            frame.operands.place(0, matrix, k * columns, 0).place(1, result, 0, 0).size(1, columns),
            entry);
      }
    }
  }
}
