package dev.dkm.engine.internal.compute;

import dev.dkm.api.internal.Structure;

/** The right operand of a product, as panels up to two vectors wide. Read-only once filled. */
public final class Panels<A> {
  /** A panel that is read in place stays in the L1 cache while its rows span no more than this. */
  static final int SPAN_BYTES = 32 << 10;

  private static final int LONGEST_ROW_BYTES = 512;

  /**
   * A triangle of up to so many vectors gets narrow panels, which skip more of its zeros. That only
   * pays where their tiles are no taller than the wide ones.
   */
  private static final int NARROW_TRIANGLE =
      Routines.Tiles.height(1) == Routines.Tiles.height(2) ? 4 : 0;

  private final Compute<A> compute;
  private A own;
  private int capacity;
  private int start;
  private int widest;

  A data;
  int depth;
  int columns;
  Structure structure = Structure.FULL;

  /** The step between the rows of a matrix that is read in place, or 0 if it is packed. */
  int rowStep;

  public Panels(Compute<A> compute) {
    this.compute = compute;
    this.own = compute.allocate(0);
    this.data = own;
  }

  /** Makes room to pack a matrix of {@code depth} rows. */
  public Panels<A> resize(int depth, int columns, Structure structure) {
    int needed = Math.multiplyExact(depth, (columns + compute.lanes() - 1) & -compute.lanes());
    if (needed > capacity) {
      capacity = needed;
      own = compute.allocate(needed);
    }
    return view(own, 0, 0, depth, columns, structure);
  }

  /** Reads a matrix where it lies, so it must stay there. */
  public Panels<A> view(A from, int at, int step, int depth, int columns, Structure structure) {
    this.data = from;
    this.start = at;
    this.rowStep = step;
    this.depth = depth;
    this.columns = columns;
    this.structure = structure;
    this.widest =
        structure != Structure.FULL && columns <= NARROW_TRIANGLE * compute.lanes()
            ? compute.lanes()
            : 2 * compute.lanes();
    return this;
  }

  /** Whether a matrix is as quick to read in place as packed. */
  public boolean suitsView(int depth, int columns) {
    return columns * compute.bytes() <= LONGEST_ROW_BYTES
        || (long) depth * columns * compute.bytes() <= SPAN_BYTES;
  }

  /** Views or packs a whole matrix, whichever is quicker. */
  public Panels<A> take(A from, int at, int depth, int columns, Structure structure) {
    if (suitsView(depth, columns)) {
      return view(from, at, columns, depth, columns, structure);
    }
    resize(depth, columns, structure).pack(0, depth, from, at, columns, false);
    return this;
  }

  /** Fills {@code rows} rows, from {@code firstRow} on, out of a matrix or its transpose. */
  public void pack(int firstRow, int rows, A from, int at, int step, boolean transposed) {
    for (int panel = 0; panel < count(); panel++) {
      pack(panel, firstRow, rows, from, at, step, transposed);
    }
  }

  /** The same for one panel. */
  public void pack(
      int panel, int firstRow, int rows, A from, int at, int step, boolean transposed) {
    int j = column(panel);
    int width = width(panel);
    int count = Math.min(width, columns - j);
    int to = at(panel) + firstRow * width;
    if (count < width) {
      compute.fill(data, to, rows * width, 0);
    }
    if (transposed) {
      compute.copyTransposed(from, at + j * step, step, data, to, width, rows, count);
    } else {
      compute.copy(from, at + j, step, data, to, width, rows, count);
    }
  }

  public int count() {
    return (columns + widest - 1) / widest;
  }

  public int depth() {
    return depth;
  }

  public A data() {
    return data;
  }

  /** Where a panel starts in {@link #data}. */
  public int at(int panel) {
    return start + column(panel) * (rowStep == 0 ? depth : 1);
  }

  /** One or two vectors. */
  public int width(int panel) {
    return columns - column(panel) > compute.lanes() ? widest : compute.lanes();
  }

  public int column(int panel) {
    return panel * widest;
  }
}
