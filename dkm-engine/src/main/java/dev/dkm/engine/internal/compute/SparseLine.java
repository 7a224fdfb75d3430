package dev.dkm.engine.internal.compute;

import static org.objectweb.asm.Opcodes.IMUL;

import dev.dkm.api.internal.SparseEntries;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One row of a sparse matrix times a dense one: {@code c[cAt + j] = sum over k of weights[k] b[bAt
 * + rows[k] * width + j]}, in increasing k. For one thread.
 */
@SuppressWarnings("NullAway.Init") // Set before each use.
public final class SparseLine<A> {
  /** The widest routine has 8 sums, which leaves registers for the operands. */
  private static final int WIDTHS = 4;

  /** Multiply-adds that take the plain routine about as long as compiling takes. */
  private static final long PATIENCE = 20_000_000;

  private static final List<Tiered<SparseLine<double[]>>> ROUTINES =
      IntStream.range(0, WIDTHS)
          .mapToObj(
              power ->
                  new Tiered<SparseLine<double[]>>(
                      SparseLine::plain,
                      line -> (long) (line.to - line.from) * line.count,
                      PATIENCE,
                      () -> candidate(1 << power)))
          .toList();
  A weights;
  int[] rows;
  int from;
  int to;

  /** 1, as a variable, so that the JIT compiles the loop once. */
  int one = 1;

  A b;
  int bAt;
  int width;
  A c;
  int cAt;

  /** The columns that one call makes. */
  int count;

  /** Writes a range of the rows of {@code a * b}, where b and c have one width. */
  public static void multiply(
      SparseEntries a, double[] b, int width, double[] c, int first, int end) {
    SparseLine<double[]> line = of(a, b, width, c);
    int lanes = Computes.float64().lanes();
    for (int row = first; row < end; row++) {
      line.from = a.starts()[row];
      line.to = a.starts()[row + 1];
      for (line.bAt = 0; line.bAt < width; line.bAt += line.count) {
        int vectors =
            line.from == line.to
                ? 0
                : Integer.highestOneBit(Math.min(1 << (WIDTHS - 1), (width - line.bAt) / lanes));
        line.cAt = row * width + line.bAt;
        line.count = vectors == 0 ? width - line.bAt : vectors * lanes;
        if (vectors == 0) {
          plain(line);
        } else {
          ROUTINES.get(Integer.numberOfTrailingZeros(vectors)).accept(line);
        }
      }
    }
  }

  static SparseLine<double[]> of(SparseEntries a, double[] b, int width, double[] c) {
    SparseLine<double[]> line = new SparseLine<>();
    line.weights = a.values();
    line.rows = a.columns();
    line.b = b;
    line.width = width;
    line.c = c;
    return line;
  }

  /** The twin of the vector code. */
  static void plain(SparseLine<double[]> line) {
    Arrays.fill(line.c, line.cAt, line.cAt + line.count, 0);
    for (int k = line.from; k < line.to; k++) {
      Computes.float64()
          .accumulate(
              line.b,
              line.bAt + line.rows[k] * line.width,
              line.weights[k],
              line.c,
              line.cAt,
              line.count);
    }
  }

  /** Vector code for so many vectors of a row that is not empty. */
  static Tiered.Candidate<SparseLine<double[]>> candidate(int vectors) {
    int lanes = Computes.float64().lanes();
    VectorCode code = new VectorCode("Sparse" + vectors, SparseLine.class, Double.BYTES);
    int weights = code.arrayField("weights");
    int rows = code.tableField("rows");
    int b = code.arrayField("b");
    int bAt = code.intField("bAt");
    int width = code.intField("width");
    int[] sums = IntStream.range(0, vectors).map(v -> code.constant(0)).toArray();
    code.repeat(
        code.intField("from"),
        code.intField("to"),
        code.intField("one"),
        k -> {
          int at = code.plus(bAt, code.integer(IMUL, code.entry(rows, k), width));
          int weight = code.spread(code.scalar(weights, k));
          for (int v = 0; v < vectors; v++) {
            code.set(
                sums[v],
                code.call(
                    "fma", weight, code.load(b, code.plus(at, code.integer(v * lanes))), sums[v]));
          }
        });
    int c = code.arrayField("c");
    int cAt = code.intField("cAt");
    for (int v = 0; v < vectors; v++) {
      code.store(sums[v], c, code.plus(cAt, code.integer(v * lanes)));
    }
    double[] zeros = Computes.float64().allocate(vectors * lanes);
    SparseLine<double[]> sample =
        of(new SparseEntries(new int[0], new int[Compute.SLACK], zeros), zeros, 0, zeros);
    sample.to = Compute.SLACK;
    return new Tiered.Candidate<>(code.define(), sample);
  }
}
