package dev.dkm.engine.internal.compute;

import dev.dkm.api.internal.Structure;

/** The right operand of a product, packed into panels two vectors wide. Read-only once packed. */
public final class Panels<A> {
  private final Compute<A> compute;
  A data;
  int start;
  private A own;
  private int capacity;
  int depth;
  int columns;
  Structure structure = Structure.FULL;

  public Panels(Compute<A> compute) {
    this.compute = compute;
    this.own = compute.allocate(0);
    this.data = own;
  }

  /** Makes room for a matrix of {@code depth} rows. */
  public Panels<A> resize(int depth, int columns, Structure structure) {
    this.depth = depth;
    this.columns = columns;
    this.structure = structure;
    int needed =
        Math.multiplyExact(
            depth, (columns + compute.lanes() - 1) / compute.lanes() * compute.lanes());
    if (needed > capacity) {
      capacity = needed;
      own = compute.allocate(needed);
    }
    data = own;
    start = 0;
    return this;
  }

  /**
   * Takes a whole matrix. One that is a single panel wide is read where it lies, and must stay
   * there.
   */
  public Panels<A> take(A from, int at, int depth, int columns, Structure structure) {
    boolean inPlace = columns == compute.lanes() || columns == 2 * compute.lanes();
    resize(inPlace ? 0 : depth, columns, structure);
    if (inPlace) {
      this.depth = depth;
      data = from;
      start = at;
    } else {
      pack(0, depth, from, at, columns, false);
    }
    return this;
  }

  /** Fills {@code rows} rows, from {@code firstRow} on, out of a matrix or its transpose. */
  public void pack(int firstRow, int rows, A from, int at, int step, boolean transposed) {
    for (int j = 0; j < columns; j += 2 * compute.lanes()) {
      int width = width(j);
      int count = Math.min(width, columns - j);
      int to = j * depth + firstRow * width;
      if (count < width) {
        compute.fill(data, to, rows * width, 0);
      }
      if (transposed) {
        compute.copyTransposed(from, at + j * step, step, data, to, width, rows, count);
      } else {
        compute.copy(from, at + j, step, data, to, width, rows, count);
      }
    }
  }

  /** The width of the panel that starts at a column. */
  int width(int column) {
    return columns - column > compute.lanes() ? 2 * compute.lanes() : compute.lanes();
  }
}
