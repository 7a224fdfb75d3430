package dev.dkm.engine.internal.compute;

import static org.objectweb.asm.Opcodes.IMUL;

import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Generates a register tile for {@link Tile}: broadcasts times vectors, fused into sums that stay
 * in registers.
 */
final class TileCode {
  private static final int SAMPLE_DEPTH = 24;

  private final VectorCode code;
  private final int height;
  private final int vectors;
  private final int lanes;
  private final Strides strides;

  private TileCode(Compute<?> compute, int height, int vectors, Strides strides) {
    this.code =
        new VectorCode(
            "Tile" + height + "x" + vectors + "by" + strides.row(), Tile.class, compute.bytes());
    this.strides = strides;
    this.height = height;
    this.vectors = vectors;
    this.lanes = compute.lanes();
  }

  static <A> Tiered.Candidate<Tile<A>> candidate(
      Compute<A> compute, int height, int vectors, Strides strides) {
    Tile<A> sample = new Tile<>();
    sample.rows = 2 * height;
    sample.to = SAMPLE_DEPTH;
    sample.offsets = new int[SAMPLE_DEPTH];
    sample.a =
        compute.allocate(
            sample.rows * strides.row()
                + SAMPLE_DEPTH * Math.max(strides.left(), strides.right())
                + 2 * compute.lanes());
    sample.b = sample.a;
    sample.start = sample.a;
    sample.c = sample.a;
    return new Tiered.Candidate<>(new TileCode(compute, height, vectors, strides).write(), sample);
  }

  private <A> Consumer<Tile<A>> write() {
    code.repeat(
        code.integer(0),
        code.intField("rows"),
        code.integer(height),
        row -> {
          int[][] sums = new int[height][vectors];
          entries("start", row, (i, v, array, index) -> sums[i][v] = code.load(array, index));
          accumulate(sums, row);
          entries("c", row, (i, v, array, index) -> code.store(sums[i][v], array, index));
        });
    return code.define();
  }

  private void accumulate(int[][] sums, int row) {
    int aStep = stride(strides.row(), "aStep");
    int a = code.arrayField("a");
    int b = code.arrayField("b");
    IntUnaryOperator offset = offsets();

    int bStep = stride(strides.right(), "bStep");
    int aAt = code.plus(code.intField("aAt"), code.integer(IMUL, row, aStep));
    int bAt = code.intField("bAt");
    code.repeat(
        code.intField("from"),
        code.intField("to"),
        // With a constant step the JIT drops the checks from the loop's middle, but compiles it
        // three times over, and holds every row's operand at once.
        strides.right() == 0 || height * (vectors + 1) + vectors > Processor.REGISTERS
            ? code.intField("one")
            : code.integer(1),
        k -> {
          int line = code.plus(bAt, code.integer(IMUL, k, bStep));
          int[] right =
              IntStream.range(0, vectors)
                  .map(v -> code.load(b, code.plus(line, code.integer(v * lanes))))
                  .toArray();
          int at = code.plus(aAt, offset.applyAsInt(k));
          for (int i = 0; i < height; i++) {
            int left = code.spread(code.scalar(a, at));
            for (int v = 0; v < vectors; v++) {
              code.set(sums[i][v], code.call("fma", left, right[v], sums[i][v]));
            }
            at = code.plus(at, aStep);
          }
        });
  }

  private int stride(int known, String field) {
    return known == 0 ? code.intField(field) : code.integer(known);
  }

  /** From k to the left operand's offset. */
  private IntUnaryOperator offsets() {
    if (strides.left() != 0) {
      return k -> code.integer(IMUL, k, code.integer(strides.left()));
    }
    int table = code.tableField("offsets");
    return k -> code.entry(table, k);
  }

  /**
   * Visits the tile's vectors in a matrix. Its fields are read on the spot, so that none holds a
   * register meanwhile.
   */
  private void entries(String matrix, int row, Visitor visitor) {
    int array = code.arrayField(matrix);
    int step = code.intField(matrix + "Step");
    int at = code.plus(code.intField(matrix + "At"), code.integer(IMUL, row, step));
    for (int i = 0; i < height; i++, at = code.plus(at, step)) {
      for (int v = 0; v < vectors; v++) {
        visitor.visit(i, v, array, code.plus(at, code.integer(v * lanes)));
      }
    }
  }

  @FunctionalInterface
  private interface Visitor {
    void visit(int row, int vector, int array, int index);
  }
}
