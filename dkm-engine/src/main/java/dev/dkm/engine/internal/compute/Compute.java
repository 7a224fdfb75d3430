package dev.dkm.engine.internal.compute;

import dev.dkm.api.internal.Bounds;
import dev.dkm.api.internal.Op;

/**
 * The arithmetic that everything else is built from, on arrays of one precision.
 *
 * <p>An entrywise operation may run past its last element to the end of a vector, so that every
 * element takes the same instructions wherever it lies. Arrays from {@link #allocate} leave room.
 *
 * @param <A> the array type
 */
public interface Compute<A> {
  /** Spare elements at the end of every array. */
  int SLACK = 16;

  /**
   * Elements between the rows of a packed left operand. A constant lets the JIT merge bounds
   * checks.
   */
  int PACK = 16;

  /** Rows in the register tile. With six, JDK 25 spills registers on AVX2. */
  int TILE_ROWS = 5;

  /** The arrays that {@link #combine} adds up. */
  int TERMS = 5;

  /** Bytes in an element. */
  int bytes();

  /** Elements in a vector. */
  int lanes();

  A allocate(int length);

  double get(A array, int at);

  void fill(A array, int at, int length, double value);

  /** Converts {@code length} values into every {@code step}th run of {@code run} elements. */
  void load(double[] from, int fromAt, int length, A to, int toAt, int run, int step);

  /** Adds the first {@code length} elements to float64 totals. */
  void addTo(double[] totals, A from, int length);

  /** Copies a block of {@code rows} by {@code columns}. */
  void copy(A from, int fromAt, int fromStep, A to, int toAt, int toStep, int rows, int columns);

  /**
   * Copies a block into {@code rows} by {@code columns} from one of {@code columns} by {@code
   * rows}.
   */
  void copyTransposed(
      A from, int fromAt, int fromStep, A to, int toAt, int toStep, int rows, int columns);

  /** {@link Op#GATHER}, from rows of a width. */
  void gather(A from, int width, int[] columns, A to, int rows);

  /** {@link Op#SCATTER}, to rows of a width. */
  void scatter(A from, int[] places, A to, int width, int rows);

  /**
   * Any entrywise operation of one operand; {@code scratch} holds {@code 2 * n} elements and their
   * slack.
   */
  void unary(Op op, A a, int aAt, A out, int outAt, int n, A scratch);

  /** Any entrywise operation of two operands. */
  void binary(Op op, A a, int aAt, A b, int bAt, A out, int outAt, int n);

  /** {@link Op#CLAMP}; NaN stays NaN. */
  void clamp(A a, int aAt, Bounds bounds, A out, int outAt, int n);

  /** {@link Op#GATE}. */
  void gate(A a, int aAt, A b, int bAt, Bounds bounds, A out, int outAt, int n);

  /** {@code a * b + c}. */
  void multiplyAdd(A a, int aAt, A b, int bAt, A c, int cAt, A out, int outAt, int n);

  /** {@code a * scale + shift}. */
  void affine(A a, int aAt, double scale, double shift, A out, int outAt, int n);

  /** {@code out += a * scale}, on exactly {@code n} elements. */
  void accumulate(A a, int aAt, double scale, A out, int outAt, int n);

  /**
   * Moves each of {@code rest} to {@code out} where {@code a} equals {@code max}, and writes 0 to
   * the others, on exactly {@code n} elements; a and out both start at {@code at}.
   */
  void claim(A a, A out, int at, A max, int maxAt, A rest, int n);

  /** The sum of {@link #TERMS} weighted runs of {@code a}, which start at {@code at[term]}. */
  void combine(A a, int[] at, double[] weights, A out, int outAt, int n);

  /** Multiplies each row by its element of a column. */
  void scaleRows(A a, int aAt, A column, int at, A out, int outAt, int rows, int columns);

  /** Repeats each of {@code rows} elements across a row. */
  void expand(A column, int at, A out, int outAt, int rows, int columns);

  /** Each row's sum, added in an order that depends on {@code columns} alone. */
  void rowSums(A a, int aAt, A out, int outAt, int rows, int columns, A scratch);

  /** Computes a tile of {@link #TILE_ROWS} rows, whose left entries are {@link #PACK} apart. */
  void multiplyPacked(Tile<A> tile);

  /** Computes a tile of {@code tile.rows} rows, 4 or 5, whose left entries are adjacent. */
  void multiplyAdjacent(Tile<A> tile);
}
