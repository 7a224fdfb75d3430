package dev.dkm.engine.internal.compute;

import dev.dkm.api.internal.Structure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Matrix products from register tiles, skipping the zeros of triangular operands. Every entry is
 * summed in increasing k, so its bits do not depend on how the work is divided. Name the left
 * operand, and then multiply. For one thread.
 */
public final class Multiplier<A> {
  /** Keeps a panel's share of the right operand in the L1 cache. */
  private static final int DEPTH_BLOCK = 192;

  /** Keeps the left operand's share in the L2 cache. */
  private static final int ROW_BLOCK = 128;

  private final Compute<A> compute;
  private final int lanes;
  private final Tile<A> tile = new Tile<>();
  private final A edge;
  private final A zeros;

  /** Those used so far, which are found again without allocating. */
  private final List<Routines.Tiles<A>> known = new ArrayList<>();

  private final Routines.Tiles<A> general;
  private Routines.Tiles<A> tiles;

  /** The step between the left operand's offsets, or 0 if they are uneven. */
  private int offsetStep;

  private int[] inOrder = {};
  private int[] table = {};
  private Structure left = Structure.FULL;
  private Structure needed = Structure.FULL;

  /** Where row 0 of the left operand and of the result lie. */
  private int aAt;

  private A c;
  private int cAt;
  private int cStep;

  /** Whether tiles add to the result, or start from zero. */
  private boolean adding;

  public Multiplier(Compute<A> compute) {
    this.compute = compute;
    this.lanes = compute.lanes();
    this.edge = compute.allocate(ROW_BLOCK * 2 * lanes);
    this.zeros = compute.allocate(2 * lanes);
    this.general = compute.routines().tiles(Strides.ANY);
    this.tiles = general;
    this.c = edge;
  }

  /**
   * A left operand whose rows lie a step apart. The caller fills the table with the offset of each
   * k within a row.
   */
  public int[] left(A a, int rowStep, int depth) {
    if (table.length < depth) {
      table = new int[depth];
    }
    use(a, rowStep, table, 0);
    return table;
  }

  /**
   * A left operand that is stored row by row, or transposed; {@code step} is the stored matrix's.
   */
  public Multiplier<A> left(A a, int step, int depth, boolean transposed) {
    if (transposed) {
      int[] offsets = left(a, 1, depth);
      for (int k = 0; k < depth; k++) {
        offsets[k] = k * step;
      }
      offsetStep = step;
    } else {
      if (inOrder.length < depth) {
        inOrder = IntStream.range(0, depth).toArray();
      }
      use(a, step, inOrder, 1);
    }
    return this;
  }

  /**
   * Says which entries of the left operand are not zero, and which of the result are needed; the
   * others may be anything.
   */
  public Multiplier<A> triangles(Structure operand, Structure result) {
    left = operand;
    needed = result;
    return this;
  }

  /**
   * Sets or adds to {@code rows} rows of c, summing over a range of k. Row 0 of the left operand
   * starts at {@code at}.
   */
  public void multiply(
      int at, int rows, int from, int to, Panels<A> b, A result, int resultAt, boolean add) {
    multiply(at, rows, from, to, b, result, resultAt, b.columns, add);
  }

  /** The same into a wider matrix. */
  public void multiply(
      int at,
      int rows,
      int from,
      int to,
      Panels<A> b,
      A result,
      int resultAt,
      int resultStep,
      boolean add) {
    aAt = at;
    c = result;
    cAt = resultAt;
    cStep = resultStep;
    sweep(0, rows, 0, b.count(), from, to, b, add);
  }

  /** Sets a range of the rows and panels of the whole product. */
  public void block(int firstRow, int endRow, int firstPanel, int endPanel, Panels<A> b, A result) {
    aAt = 0;
    c = result;
    cAt = 0;
    cStep = b.columns;
    sweep(firstRow, endRow, firstPanel, endPanel, 0, b.depth, b, false);
  }

  private void use(A a, int rowStep, int[] offsets, int step) {
    tile.a = a;
    tile.aStep = rowStep;
    tile.offsets = offsets;
    offsetStep = step;
    triangles(Structure.FULL, Structure.FULL);
  }

  private void sweep(
      int firstRow,
      int endRow,
      int firstPanel,
      int endPanel,
      int from,
      int to,
      Panels<A> b,
      boolean add) {
    tile.b = b.data;
    int most =
        b.rowStep == 0
            ? DEPTH_BLOCK
            : Math.max(32, Math.min(DEPTH_BLOCK, Panels.SPAN_BYTES / compute.bytes() / b.rowStep));
    int depth = to - from;
    if (depth > most) {
      int blocks = (depth + most - 1) / most;
      depth = (depth + blocks - 1) / blocks;
    }
    for (int row = firstRow; row < endRow; row += ROW_BLOCK) {
      int start = from;
      adding = add;
      do {
        for (int panel = firstPanel; panel < endPanel; panel++) {
          panel(
              row, Math.min(endRow, row + ROW_BLOCK), b, panel, start, Math.min(to, start + depth));
        }
        adding = true;
        start += depth;
      } while (start < to);
    }
  }

  private void panel(int firstRow, int endRow, Panels<A> b, int panel, int start, int end) {
    int j = b.column(panel);
    int width = b.width(panel);
    int vectors = width == lanes ? 1 : 2;
    int tallest = Routines.Tiles.height(vectors);
    int from = b.structure == Structure.LOWER ? Math.max(start, j) : start;
    int to = b.structure == Structure.UPPER ? Math.min(end, j + width) : end;
    tile.columns = Math.min(width, b.columns - j);
    tile.bAt = b.at(panel);
    tile.bStep = b.rowStep == 0 ? width : b.rowStep;
    if (!tiles.strides().are(tile.aStep, offsetStep, tile.bStep)) {
      tiles = find(tile.aStep, offsetStep, tile.bStep);
    }
    int top =
        needed == Structure.LOWER ? Math.min(endRow, Math.max(firstRow, j & -tallest)) : firstRow;
    int bottom =
        needed == Structure.UPPER
            ? Math.max(firstRow, Math.min(endRow, (j + width + tallest - 1) & -tallest))
            : endRow;
    clear(firstRow, top, j);
    clear(bottom, endRow, j);
    for (int row = top; row < bottom; row += tile.rows) {
      int height = Math.min(tallest, Integer.highestOneBit(bottom - row));
      tile.rows = left == Structure.FULL ? (bottom - row) & -height : height;
      tile.from = left == Structure.UPPER ? Math.max(from, row) : from;
      tile.to = left == Structure.LOWER ? Math.min(to, row + height) : to;
      tile.aAt = aAt + row * tile.aStep;
      int at = cAt + row * cStep + j;
      if (tile.from >= tile.to) {
        clear(row, row + tile.rows, j);
      } else if (tile.columns == width) {
        run(tiles.get(height, vectors), c, at, cStep);
      } else {
        compute.copy(c, at, cStep, edge, 0, width, adding ? tile.rows : 0, tile.columns);
        run(tiles.get(height, vectors), edge, 0, width);
        compute.copy(edge, 0, width, c, at, cStep, tile.rows, tile.columns);
      }
    }
  }

  private void clear(int firstRow, int endRow, int column) {
    if (!adding && firstRow < endRow) {
      compute.copy(
          zeros, 0, 0, c, cAt + firstRow * cStep + column, cStep, endRow - firstRow, tile.columns);
    }
  }

  private Routines.Tiles<A> find(int row, int across, int right) {
    if (!Strides.areShort(row, across, right)) {
      return general;
    }
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).strides().are(row, across, right)) {
        return known.get(i);
      }
    }
    Routines.Tiles<A> found = compute.routines().tiles(new Strides(row, across, right));
    known.add(found);
    return found;
  }

  private void run(Consumer<Tile<A>> routine, A result, int at, int step) {
    tile.start = adding ? result : zeros;
    tile.startAt = adding ? at : 0;
    tile.startStep = adding ? step : 0;
    tile.c = result;
    tile.cAt = at;
    tile.cStep = step;
    routine.accept(tile);
  }
}
