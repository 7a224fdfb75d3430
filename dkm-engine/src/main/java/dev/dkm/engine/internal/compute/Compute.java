package dev.dkm.engine.internal.compute;

/**
 * Arrays of one precision, and the plain loops on them. Generated code may run past its last
 * element to the end of a vector, so every array comes from {@link #allocate}, which leaves room.
 *
 * @param <A> the array type
 */
public abstract class Compute<A> {
  /** Spare elements at the end of every array. */
  public static final int SLACK = 16;

  private final int bytes;
  private final int lanes;
  private final Routines<A> routines;

  Compute(int bytes) {
    this.bytes = bytes;
    this.lanes = Processor.VECTOR_BYTES / bytes;
    this.routines = new Routines<>(this);
  }

  /** Bytes in an element. */
  public final int bytes() {
    return bytes;
  }

  /** Elements in a vector. */
  public final int lanes() {
    return lanes;
  }

  public final Routines<A> routines() {
    return routines;
  }

  public abstract A allocate(int length);

  public abstract double get(A array, int at);

  public abstract void fill(A array, int at, int length, double value);

  /** Converts {@code length} values into every {@code step}th run of {@code run} elements. */
  public abstract void load(
      double[] from, int fromAt, int length, A to, int toAt, int run, int step);

  /** Adds the first {@code length} elements to float64 totals, from some place on. */
  public abstract void addTo(double[] totals, int at, A from, int length);

  /** Copies a block of {@code rows} by {@code columns}. */
  public abstract void copy(
      A from, int fromAt, int fromStep, A to, int toAt, int toStep, int rows, int columns);

  /**
   * Copies a block into {@code rows} by {@code columns} from one of {@code columns} by {@code
   * rows}.
   */
  public abstract void copyTransposed(
      A from, int fromAt, int fromStep, A to, int toAt, int toStep, int rows, int columns);

  /** The engine's {@code GATHER}, from rows of a width. */
  public abstract void gather(A from, int width, int[] columns, A to, int rows);

  /** The engine's {@code SCATTER}, to rows of a width. */
  public abstract void scatter(A from, int[] places, A to, int width, int rows);

  /** {@code out += a * scale}, on exactly {@code n} elements. */
  public abstract void accumulate(A a, int aAt, double scale, A out, int outAt, int n);

  abstract A[] arrays(int count);

  abstract Interpreter<A> interpreter(Formula formula);

  /** The plain twin of {@link LaneSums}. */
  abstract void sumLanes(Operands<A> operands);

  /** The plain twin of {@link TileCode}. */
  abstract void multiply(Tile<A> tile);
}
