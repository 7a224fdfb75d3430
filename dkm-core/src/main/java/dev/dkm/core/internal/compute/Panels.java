package dev.dkm.core.internal.compute;

import dev.dkm.api.internal.Structure;
/** The right operand of a product, packed into panels two vectors wide. Read-only once packed. */
public final class Panels<A> {
  private final Compute<A> compute;
  A data;
  private int capacity;
  int depth;
  int columns;
  Structure structure = Structure.FULL;

  public Panels(Compute<A> compute) {
    this.compute = compute;
    this.data = compute.allocate(0);
  }

  /** Makes room for a matrix of {@code depth} rows. */
  public Panels<A> resize(int depth, int columns, Structure structure) {
    this.depth = depth;
    this.columns = columns;
    this.structure = structure;
    int needed = Math.multiplyExact(depth, (columns + compute.lanes() - 1) / compute.lanes() * compute.lanes());
    if (needed > capacity) {
      capacity = needed;
      data = compute.allocate(needed);
    }
    return this;
  }

  /** Fills {@code rows} rows, from {@code firstRow} on, out of a matrix or its transpose. */
  public void pack(int firstRow, int rows, A from, int at, int step, boolean transposed) {
    for (int j = 0; j < columns; j += 2 * compute.lanes()) {
      int width = width(j);
      int count = Math.min(width, columns - j);
      int to = j * depth + firstRow * width;
      if (count < width) { compute.fill(data, to, rows * width, 0); }
      if (transposed) {
        compute.copyTransposed(from, at + j * step, step, data, to, width, rows, count);
      } else {
        compute.copy(from, at + j, step, data, to, width, rows, count);
      }
    }
  }

  /** The width of the panel that starts at a column. */
  int width(int column) { return columns - column > compute.lanes() ? 2 * compute.lanes() : compute.lanes(); }
}
