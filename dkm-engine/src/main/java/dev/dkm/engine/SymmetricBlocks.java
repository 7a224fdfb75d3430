package dev.dkm.engine;

import dev.dkm.api.internal.Structure;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Computes;
import dev.dkm.engine.internal.compute.Multiplier;
import dev.dkm.engine.internal.compute.Panels;
import dev.dkm.engine.linalg.Factoriser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A large symmetric matrix, kept as the square blocks of its lower triangle. Threads share the work
 * on it and change no bit. For one caller at a time.
 */
public final class SymmetricBlocks<A> {
  /** The side of a block; three of them fit in an L2 cache. */
  private static final int SIDE = 192;

  private final Compute<A> compute;
  private final int size;
  private final int count;
  private final Workers workers;
  private final List<Lane> lanes;

  /** Its matrices are too small to repay loading LAPACK. */
  private final Factoriser factoriser = Factoriser.plain();

  /** By column, from the diagonal down. */
  private final List<List<A>> blocks;

  /** Those of the factor's diagonal blocks. */
  private final List<A> inverses = new ArrayList<>();

  /**
   * Gives a strip of columns, from its first row on the diagonal to the matrix's last, row by row.
   */
  @FunctionalInterface
  public interface Strips {
    double[] of(int from, int to);
  }

  private SymmetricBlocks(Compute<A> compute, int size, Strips strips, Workers workers) {
    this.compute = compute;
    this.size = size;
    this.count = (size + SIDE - 1) / SIDE;
    this.workers = workers;
    this.lanes = Stream.generate(Lane::new).limit(workers.count()).toList();
    this.blocks = Stream.<List<A>>generate(ArrayList::new).limit(count).toList();
    workers.forEach(
        count,
        (worker, j) -> {
          double[] strip = strips.of(j * SIDE, j * SIDE + side(j));
          for (int i = j; i < count; i++) {
            blocks.get(j).add(narrowed(strip, (i - j) * SIDE * side(j), side(i) * side(j)));
          }
        });
  }

  /** Its entries and products have this precision. */
  public static SymmetricBlocks<?> of(
      Precision precision, int size, Strips strips, Workers workers) {
    return new SymmetricBlocks<>(precision.compute(), size, strips, workers);
  }

  public double get(int row, int column) {
    return row < column
        ? get(column, row)
        : compute.get(
            block(row / SIDE, column / SIDE), row % SIDE * side(column / SIDE) + column % SIDE);
  }

  /** This matrix times one of so many columns, row by row. */
  public double[] times(double[] x, int columns) {
    List<Panels<A>> parts = IntStream.range(0, count).mapToObj(j -> packed(x, j, columns)).toList();
    double[] result = new double[size * columns];
    workers.forEach(
        count,
        (worker, i) -> {
          double[] sum = new double[side(i) * columns];
          for (int j = 0; j < count; j++) {
            compute.addTo(
                sum,
                0,
                lanes
                    .get(worker)
                    .product(
                        j < i ? block(i, j) : block(j, i), j >= i, side(i), parts.get(j), columns),
                sum.length);
          }
          System.arraycopy(sum, 0, result, i * SIDE * columns, sum.length);
        });
    return result;
  }

  /**
   * The x with {@code (I + S A S) x = y}, where S is diagonal. It overwrites this matrix, A, with a
   * factor.
   */
  public double[] solve(double[] s, double[] y) {
    workers.forEach(count, (worker, j) -> scale(j, s));
    for (int j = 0; j < count; j++) {
      factorise(j);
    }
    double[] x = y.clone();
    for (int i = 0; i < count; i++) {
      for (int j = 0; j <= i; j++) {
        substitute(i, j, false, x);
      }
    }
    for (int j = count - 1; j >= 0; j--) {
      for (int i = count - 1; i >= j; i--) {
        substitute(i, j, true, x);
      }
    }
    return x;
  }

  /**
   * After {@link #solve}, the inverse of the first rows and columns of the Cholesky factor of
   * {@code I + S A S}.
   */
  public double[] leadingInverse(int n) {
    double[] chol = Computes.float64().allocate(n * n);
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        chol[i * n + j] = get(i, j);
      }
    }
    double[] inverse = new double[chol.length];
    factoriser.invertLower(chol, inverse, n);
    return inverse;
  }

  private void scale(int j, double[] s) {
    int width = side(j);
    double[] own = Arrays.copyOfRange(s, j * SIDE, j * SIDE + width);
    for (int i = j; i < count; i++) {
      double[] wide = widened(block(i, j), side(i) * width);
      for (int row = 0; row < side(i); row++) {
        scale(wide, row * width, s[i * SIDE + row], own);
        if (i == j) {
          wide[row * width + row] += 1;
        }
      }
      compute.load(wide, 0, side(i) * width, block(i, j), 0, side(i) * width, 0);
    }
  }

  private static void scale(double[] block, int at, double factor, double[] factors) {
    for (int column = 0; column < factors.length; column++) {
      block[at + column] *= factor * factors[column];
    }
  }

  /** Makes one column of the Cholesky factor, and updates those to its right. */
  private void factorise(int j) {
    int entries = side(j) * side(j);
    double[] own = widened(block(j, j), entries);
    double[] chol = new double[own.length];
    factoriser.cholesky(own, chol, side(j), "the full-rank layer");
    factoriser.invertLower(chol, own, side(j));
    blocks.get(j).set(0, narrowed(chol, 0, entries));
    inverses.add(narrowed(own, 0, entries));
    workers.forEach(
        count - j - 1,
        (worker, below) -> {
          int i = j + 1 + below;
          Lane lane = lanes.get(worker);
          lane.packTransposed(inverses.get(j), SIDE, Structure.UPPER);
          compute.copy(
              lane.product(block(i, j), false, side(i), lane.panels, SIDE),
              0,
              SIDE,
              block(i, j),
              0,
              SIDE,
              side(i),
              SIDE);
        });
    workers.forEach(
        count - j - 1,
        (worker, right) -> {
          int k = j + 1 + right;
          Lane lane = lanes.get(worker);
          lane.packTransposed(block(k, j), side(k), Structure.FULL);
          for (int i = k; i < count; i++) {
            compute.accumulate(
                lane.product(block(i, j), false, side(i), lane.panels, side(k)),
                0,
                -1,
                block(i, k),
                0,
                side(i) * side(k));
          }
        });
  }

  /** One block's part in solving with the factor, or with its transpose. */
  private void substitute(int i, int j, boolean transposed, double[] x) {
    int into = transposed ? j : i;
    A term =
        lanes
            .get(0)
            .product(
                i == j ? inverses.get(j) : block(i, j),
                transposed,
                side(into),
                packed(x, transposed ? i : j, 1),
                1);
    for (int k = 0, at = into * SIDE; k < side(into); k++) {
      x[at + k] = i == j ? compute.get(term, k) : x[at + k] - compute.get(term, k);
    }
  }

  /** The rows of a matrix that meet one column of blocks. */
  private Panels<A> packed(double[] x, int j, int columns) {
    Panels<A> part = new Panels<>(compute).resize(side(j), columns, Structure.FULL);
    part.pack(0, side(j), narrowed(x, j * SIDE * columns, side(j) * columns), 0, columns, false);
    return part;
  }

  private A narrowed(double[] values, int at, int length) {
    A copy = compute.allocate(length);
    compute.load(values, at, length, copy, 0, length, 0);
    return copy;
  }

  private double[] widened(A values, int length) {
    double[] copy = Computes.float64().allocate(length);
    compute.addTo(copy, 0, values, length);
    return copy;
  }

  private A block(int i, int j) {
    return blocks.get(j).get(i - j);
  }

  private int side(int block) {
    return Math.min(SIDE, size - block * SIDE);
  }

  /** One thread's buffers. */
  private final class Lane {
    final Multiplier<A> multiplier = new Multiplier<>(compute);
    final Panels<A> panels = new Panels<>(compute);
    A result = compute.allocate(0);
    int room;

    void packTransposed(A block, int rows, Structure structure) {
      panels.resize(SIDE, rows, structure).pack(0, SIDE, block, 0, SIDE, true);
    }

    /** Valid until the next call. */
    A product(A left, boolean transposed, int rows, Panels<A> right, int columns) {
      if (room < rows * columns) {
        room = rows * columns;
        result = compute.allocate(room);
      }
      int depth = right.depth();
      multiplier
          .left(left, transposed ? rows : depth, depth, transposed)
          .multiply(0, rows, 0, depth, right, result, 0, false);
      return result;
    }
  }
}
