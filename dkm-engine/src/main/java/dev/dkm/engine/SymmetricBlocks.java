package dev.dkm.engine;

import dev.dkm.api.internal.Structure;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Computes;
import dev.dkm.engine.internal.compute.Multiplier;
import dev.dkm.engine.internal.compute.Panels;
import dev.dkm.engine.linalg.Factoriser;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A large symmetric matrix, kept as the square blocks of its lower triangle. Threads share the work
 * on it and change no bit. For one caller at a time.
 */
public final class SymmetricBlocks {
  /** The side of a block; three of them fit in an L2 cache. */
  private static final int SIDE = 192;

  private final Compute<double[]> compute = Computes.float64();
  private final int size;
  private final int count;
  private final Workers workers;
  private final List<Lane> lanes;

  /** By row and then column. */
  private final double[][][] blocks;

  /** Those of the factor's diagonal blocks. */
  private final double[][] inverses;

  /**
   * Gives a strip of columns, from its first row on the diagonal to the matrix's last, row by row.
   */
  @FunctionalInterface
  public interface Strips {
    double[] of(int from, int to);
  }

  public SymmetricBlocks(int size, Strips strips, Workers workers) {
    this.size = size;
    this.count = (size + SIDE - 1) / SIDE;
    this.workers = workers;
    this.lanes = Stream.generate(Lane::new).limit(workers.count()).toList();
    this.blocks = new double[count][count][];
    this.inverses = new double[count][];
    workers.forEach(
        count,
        (worker, j) -> {
          double[] strip = strips.of(j * SIDE, j * SIDE + side(j));
          for (int i = j; i < count; i++) {
            blocks[i][j] = compute.allocate(side(i) * side(j));
            System.arraycopy(strip, (i - j) * SIDE * side(j), blocks[i][j], 0, side(i) * side(j));
          }
        });
  }

  public double get(int row, int column) {
    return row < column
        ? get(column, row)
        : blocks[row / SIDE][column / SIDE][row % SIDE * side(column / SIDE) + column % SIDE];
  }

  /** This matrix times one of so many columns, row by row. */
  public double[] times(double[] x, int columns) {
    List<Panels<double[]>> parts =
        IntStream.range(0, count)
            .mapToObj(
                j -> {
                  Panels<double[]> part =
                      new Panels<>(compute).resize(side(j), columns, Structure.FULL);
                  part.pack(
                      0,
                      side(j),
                      Arrays.copyOfRange(
                          x, j * SIDE * columns, (j + 1) * SIDE * columns + Compute.SLACK),
                      0,
                      columns,
                      false);
                  return part;
                })
            .toList();
    double[] result = new double[size * columns];
    workers.forEach(
        count,
        (worker, i) -> {
          for (int j = 0; j < count; j++) {
            double[] term =
                lanes
                    .get(worker)
                    .product(
                        j < i ? blocks[i][j] : blocks[j][i],
                        j >= i,
                        side(i),
                        parts.get(j),
                        columns);
            compute.accumulate(term, 0, 1, result, i * SIDE * columns, side(i) * columns);
          }
        });
    return result;
  }

  /**
   * The x with {@code (I + S A S) x = y}, where S is diagonal. It overwrites this matrix, A, with a
   * factor.
   */
  public double[] solve(double[] s, double[] y, Factoriser factoriser) {
    workers.forEach(count, (worker, i) -> scale(i, s));
    for (int j = 0; j < count; j++) {
      factorise(j, factoriser);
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
  public double[] leadingInverse(int n, Factoriser factoriser) {
    double[] chol = compute.allocate(n * n);
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        chol[i * n + j] = get(i, j);
      }
    }
    double[] inverse = compute.allocate(n * n);
    factoriser.invertLower(chol, inverse, n);
    return inverse;
  }

  private void scale(int i, double[] s) {
    for (int row = 0; row < side(i); row++) {
      double factor = s[i * SIDE + row];
      for (int j = 0; j <= i; j++) {
        double[] block = blocks[i][j];
        for (int column = 0, width = side(j); column < width; column++) {
          block[row * width + column] *= factor * s[j * SIDE + column];
        }
      }
      blocks[i][i][row * side(i) + row] += 1;
    }
  }

  /** Makes one column of the Cholesky factor, and updates those to its right. */
  private void factorise(int j, Factoriser factoriser) {
    double[] chol = compute.allocate(side(j) * side(j));
    factoriser.cholesky(blocks[j][j], chol, side(j), "the full-rank layer");
    inverses[j] = blocks[j][j];
    blocks[j][j] = chol;
    factoriser.invertLower(chol, inverses[j], side(j));
    workers.forEach(
        count - j - 1,
        (worker, below) -> {
          int i = j + 1 + below;
          Lane lane = lanes.get(worker);
          lane.packTransposed(inverses[j], SIDE, Structure.UPPER);
          System.arraycopy(
              lane.product(blocks[i][j], false, side(i), lane.panels, SIDE),
              0,
              blocks[i][j],
              0,
              side(i) * SIDE);
        });
    workers.forEach(
        count - j - 1,
        (worker, right) -> {
          int k = j + 1 + right;
          Lane lane = lanes.get(worker);
          lane.packTransposed(blocks[k][j], side(k), Structure.FULL);
          for (int i = k; i < count; i++) {
            compute.accumulate(
                lane.product(blocks[i][j], false, side(i), lane.panels, side(k)),
                0,
                -1,
                blocks[i][k],
                0,
                side(i) * side(k));
          }
        });
  }

  /** One block's part in solving with the factor, or with its transpose. */
  private void substitute(int i, int j, boolean transposed, double[] x) {
    double[] block = i == j ? inverses[j] : blocks[i][j];
    int width = side(j);
    double[] term = new double[transposed ? width : side(i)];
    for (int row = 0; row < side(i); row++) {
      for (int column = 0; column < width; column++) {
        term[transposed ? column : row] +=
            block[row * width + column] * x[transposed ? i * SIDE + row : j * SIDE + column];
      }
    }
    for (int k = 0, at = (transposed ? j : i) * SIDE; k < term.length; k++) {
      x[at + k] = i == j ? term[k] : x[at + k] - term[k];
    }
  }

  private int side(int block) {
    return Math.min(SIDE, size - block * SIDE);
  }

  /** One thread's buffers. */
  private final class Lane {
    final Multiplier<double[]> multiplier = new Multiplier<>(compute);
    final Panels<double[]> panels = new Panels<>(compute);
    double[] result = compute.allocate(0);

    void packTransposed(double[] block, int rows, Structure structure) {
      panels.resize(SIDE, rows, structure).pack(0, SIDE, block, 0, SIDE, true);
    }

    /** Valid until the next call. */
    double[] product(
        double[] left, boolean transposed, int rows, Panels<double[]> right, int columns) {
      if (result.length < rows * columns + Compute.SLACK) {
        result = compute.allocate(rows * columns);
      }
      int depth = right.depth();
      multiplier
          .left(left, transposed ? rows : depth, depth, transposed)
          .multiply(0, rows, 0, depth, right, result, 0, false);
      return result;
    }
  }
}
