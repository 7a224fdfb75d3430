package dev.dkm.engine.internal.compute;

import static dev.dkm.engine.internal.compute.Compute.PACK;
import static dev.dkm.engine.internal.compute.Compute.TILE_ROWS;

import dev.dkm.api.internal.Structure;
import java.util.stream.IntStream;

/**
 * Matrix products from register tiles, skipping the zeros of triangular operands. Every entry is
 * summed in increasing k, so its bits do not depend on how the work is divided. For one thread.
 */
public final class Multiplier<A> {
  /** Rows of the left operand that are packed at a time. */
  public static final int ROW_BLOCK = 65;

  /** Keeps a panel's share of the right operand in the L1 cache. */
  private static final int DEPTH_BLOCK = 288;

  private static final int[] IN_ORDER = IntStream.range(0, PACK).toArray();

  private final Compute<A> compute;
  private final Tile<A> tile = new Tile<>();
  private final A edge;
  private final A zeros;
  private A packed;
  private int[] packedOffsets = {};
  private int[] offsets = {};
  private Structure left = Structure.FULL;
  private Structure needed = Structure.FULL;
  private int firstRow;

  /** Whether tiles add to the result, or start from zero. */
  private boolean adding;

  public Multiplier(Compute<A> compute) {
    this.compute = compute;
    this.edge = compute.allocate(TILE_ROWS * 2 * compute.lanes());
    this.zeros = compute.allocate(2 * compute.lanes());
    this.packed = compute.allocate(0);
  }

  /** A table for the caller to fill with the left operand's offset at each k. */
  public int[] offsets(int depth) {
    if (offsets.length < depth) {
      offsets = new int[depth];
    }
    return offsets;
  }

  /**
   * Sets up to {@link #ROW_BLOCK} rows of {@code c = a * b}; {@code a} has {@code rows} rows once
   * transposed.
   */
  public void product(
      A a,
      boolean transposed,
      Structure structure,
      int rows,
      int first,
      int count,
      Panels<A> b,
      A c,
      Structure wanted) {
    left = structure;
    needed = wanted;
    firstRow = first;
    adding = false;
    if (transposed) {
      int[] table = offsets(b.depth);
      for (int k = 0; k < b.depth; k++) {
        table[k] = k * rows;
      }
      sweep(a, firstRow, table, 1, count, 0, b.depth, b, c, firstRow * b.columns);
    } else if (b.depth == PACK && count % TILE_ROWS == 0) {
      sweep(a, firstRow * PACK, IN_ORDER, PACK, count, 0, PACK, b, c, firstRow * b.columns);
    } else {
      packLeft(a, count, b.depth);
      sweep(packed, 0, packedOffsets, PACK, count, 0, b.depth, b, c, firstRow * b.columns);
    }
  }

  /**
   * Sets c to {@code a * b}, or adds that to it, over a range of k, where a's entries lie at {@link
   * #offsets} and its rows {@code gap} apart: 1 or {@link Compute#PACK}. Up to a tile's rows past
   * the last are read.
   */
  public void gather(
      A a, int aAt, int gap, int rows, int from, int to, Panels<A> b, A c, int cAt, boolean add) {
    adding = add;
    left = Structure.FULL;
    needed = Structure.FULL;
    sweep(a, aAt, offsets, gap, rows, from, to, b, c, cAt);
  }

  private void packLeft(A a, int count, int depth) {
    if (packedOffsets.length < depth) {
      packedOffsets =
          IntStream.range(0, depth).map(k -> k / PACK * PACK * ROW_BLOCK + k % PACK).toArray();
      packed = compute.allocate((depth + PACK) * ROW_BLOCK);
    }
    for (int k = 0; k < depth; k += PACK) {
      compute.copy(
          a,
          firstRow * depth + k,
          depth,
          packed,
          k * ROW_BLOCK,
          PACK,
          count,
          Math.min(PACK, depth - k));
    }
  }

  private void sweep(
      A a, int aAt, int[] table, int gap, int rows, int from, int to, Panels<A> b, A c, int cAt) {
    tile.a = a;
    tile.b = b.data;
    tile.offsets = table;
    int blocks = Math.max(1, (to - from + DEPTH_BLOCK - 1) / DEPTH_BLOCK);
    for (int block = 0; block < blocks; block++, adding = true) {
      int start = from + (int) ((long) (to - from) * block / blocks);
      int end = from + (int) ((long) (to - from) * (block + 1) / blocks);
      for (int j = 0; j < b.columns; j += tile.width) {
        tile.width = b.width(j);
        tile.bAt = b.start + j * b.depth;
        panel(
            aAt,
            gap,
            rows,
            j,
            b.structure == Structure.LOWER ? Math.max(start, j) : start,
            b.structure == Structure.UPPER ? Math.min(end, j + tile.width) : end,
            b.columns,
            c,
            cAt + j);
      }
    }
  }

  private void panel(
      int aAt, int gap, int rows, int j, int from, int to, int columns, A c, int cAt) {
    int width = Math.min(tile.width, columns - j);
    for (int i = 0; i < rows; i += tile.rows) {
      int rest = rows - i;
      // Adjacent rows finish in fours where that leaves no waste: 16 = 4 * 4 and 32 = 4 * 5 + 3 *
      // 4.
      boolean four =
          gap == 1 && (tile.width == compute.lanes() || rest < 4 || (rest < 20 && rest % 4 == 0));
      tile.rows = four ? 4 : TILE_ROWS;
      int row = firstRow + i;
      tile.from = left == Structure.UPPER ? Math.max(from, row) : from;
      tile.to = left == Structure.LOWER ? Math.min(to, row + tile.rows) : to;
      if ((needed == Structure.LOWER && j >= row + tile.rows)
          || (needed == Structure.UPPER && row >= j + width)) {
        tile.to = 0;
      }
      if (adding && tile.from >= tile.to) {
        continue;
      }
      tile.aAt = aAt + i * gap;
      if (rest >= tile.rows && width == tile.width) {
        run(gap, c, cAt + i * columns, columns);
      } else {
        int count = Math.min(rest, tile.rows);
        compute.copy(c, cAt + i * columns, columns, edge, 0, tile.width, adding ? count : 0, width);
        run(gap, edge, 0, tile.width);
        compute.copy(edge, 0, tile.width, c, cAt + i * columns, columns, count, width);
      }
    }
  }

  private void run(int gap, A c, int at, int step) {
    tile.start = adding ? c : zeros;
    tile.startAt = adding ? at : 0;
    tile.startStep = adding ? step : 0;
    tile.c = c;
    tile.cAt = at;
    tile.cStep = step;
    if (gap == 1) {
      compute.multiplyAdjacent(tile);
    } else {
      compute.multiplyPacked(tile);
    }
  }
}
