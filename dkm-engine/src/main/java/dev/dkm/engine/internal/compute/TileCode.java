package dev.dkm.engine.internal.compute;

import static org.objectweb.asm.Opcodes.IMUL;

import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Generates a register tile for {@link Tile}: broadcasts times vectors, fused into sums that stay
 * in registers.
 */
final class TileCode {
  private static final int SAMPLE_DEPTH = 6;

  private final VectorCode code;
  private final int height;
  private final int vectors;
  private final int lanes;

  private TileCode(Compute<?> compute, int height, int vectors, int step) {
    this.code =
        new VectorCode("Tile" + height + "x" + vectors + "by" + step, Tile.class, compute.bytes());
    this.height = height;
    this.vectors = vectors;
    this.lanes = compute.lanes();
  }

  /**
   * With a step other than 0, it serves only left operands whose rows are so far apart, and checks
   * fewer bounds.
   */
  static <A> Tiered.Candidate<Tile<A>> candidate(
      Compute<A> compute, int height, int vectors, int step) {
    Tile<A> sample = new Tile<>();
    sample.rows = 2 * height;
    sample.to = SAMPLE_DEPTH;
    sample.offsets = new int[SAMPLE_DEPTH];
    sample.a = compute.allocate(sample.rows * step + 2 * compute.lanes());
    sample.b = sample.a;
    sample.start = sample.a;
    sample.c = sample.a;
    return new Tiered.Candidate<>(new TileCode(compute, height, vectors, step).write(step), sample);
  }

  private <A> Consumer<Tile<A>> write(int step) {
    code.repeat(
        code.integer(0),
        code.intField("rows"),
        code.integer(height),
        row -> {
          int[][] sums = new int[height][vectors];
          entries("start", row, (i, v, array, index) -> sums[i][v] = code.load(array, index));
          accumulate(sums, row, step == 0 ? code.intField("aStep") : code.integer(step));
          entries("c", row, (i, v, array, index) -> code.store(sums[i][v], array, index));
        });
    return code.define();
  }

  private void accumulate(int[][] sums, int row, int aStep) {
    int a = code.arrayField("a");
    int b = code.arrayField("b");
    int offsets = code.tableField("offsets");
    int from = code.intField("from");
    int bStep = code.intField("bStep");
    int aAt = code.plus(code.intField("aAt"), code.integer(IMUL, row, aStep));
    int bAt = code.plus(code.intField("bAt"), code.integer(IMUL, from, bStep));
    code.repeat(
        from,
        code.intField("to"),
        // A step that is not a constant keeps the JIT from unrolling, which only slows compiling.
        code.intField("one"),
        k -> {
          int[] right =
              IntStream.range(0, vectors)
                  .map(v -> code.load(b, code.plus(bAt, code.integer(v * lanes))))
                  .toArray();
          int at = code.plus(aAt, code.entry(offsets, k));
          for (int i = 0; i < height; i++) {
            int left = code.spread(code.scalar(a, at));
            for (int v = 0; v < vectors; v++) {
              code.set(sums[i][v], code.call("fma", left, right[v], sums[i][v]));
            }
            at = code.plus(at, aStep);
          }
          code.advance(bAt, bStep);
        });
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
