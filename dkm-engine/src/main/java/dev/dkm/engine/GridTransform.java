package dev.dkm.engine;

import dev.dkm.engine.Frame.Scratch;
import dev.dkm.engine.internal.compute.Code;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.FormulaBuilder;
import dev.dkm.engine.internal.compute.Operands;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Takes a square X of slabs to {@code T X T'}, for a small fixed matrix T. Slabs that do not exist
 * are zero, or unwanted.
 */
final class GridTransform<A> {
  /** Slabs go through in pieces, so that the half-done square stays in the L1 cache. */
  private static final int PIECE_BYTES = 1024;

  private final Compute<A> compute;
  private final double[][] matrix;
  private final int outputs;
  private final int inputs;
  private final int piece;

  /** By the range of a line's inputs that exist, and the number of outputs that are wanted. */
  private final AtomicReferenceArray<Consumer<Operands<A>>> loops;

  GridTransform(Compute<A> compute, double[][] matrix) {
    this.compute = compute;
    this.matrix = matrix;
    outputs = matrix.length;
    inputs = matrix[0].length;
    piece = PIECE_BYTES / compute.bytes();
    loops = new AtomicReferenceArray<>(inputs * inputs * outputs);
  }

  /** Reads one array and writes another: with an array for each slab it would be far slower. */
  private Consumer<Operands<A>> loop(int first, int end, int wanted) {
    int index = (first * inputs + end - 1) * outputs + wanted - 1;
    if (loops.get(index) == null) {
      FormulaBuilder f = new FormulaBuilder();
      int[] terms = IntStream.range(0, end - first).map(j -> f.read(Code.LOAD, 0, j)).toArray();
      for (int i = 0; i < wanted; i++) {
        int sum = combine(f, Arrays.copyOfRange(matrix[i], first, end), terms);
        f.write(Code.STORE, sum, 1, terms.length + i);
      }
      loops.set(index, compute.routines().exactLoop(f.build(false)));
    }
    return loops.get(index);
  }

  /** Weights of 1 go first, which spares a multiplication. */
  private static int combine(FormulaBuilder f, double[] weights, int[] terms) {
    int sum = -1;
    for (int j :
        IntStream.range(0, terms.length)
            .boxed()
            .sorted(Comparator.comparing(k -> weights[k] != 1))
            .toList()) {
      if (weights[j] == 1) {
        sum = sum < 0 ? terms[j] : f.apply(Code.ADD, sum, terms[j]);
      } else if (weights[j] != 0) {
        int weight = f.constant(weights[j]);
        sum =
            sum < 0
                ? f.apply(Code.MULTIPLY, terms[j], weight)
                : f.apply(Code.FMA, terms[j], weight, sum);
      }
    }
    return sum < 0 ? f.constant(0) : sum;
  }

  /** Transforms the first {@code length} elements of each slab. */
  void apply(Frame<A> frame, Grid<A> from, Grid<A> to, int length) {
    // An odd number of cache lines between slabs spreads them over the cache's sets.
    int step = piece + Compute.SLACK;
    A middle = frame.scratch(Scratch.INNER, outputs * inputs * step);
    int height = from.bottom - from.top;
    int width = from.right - from.left;
    int corner = from.at + from.top * from.down + from.left * from.across;
    Consumer<Operands<A>> down = loop(from.top, from.bottom, to.bottom);
    Consumer<Operands<A>> across = loop(from.left, from.right, to.right);
    Operands<A> o = frame.operands;
    for (int at = 0; at < length; at += piece) {
      int columns = Math.min(piece, length - at);
      o.cursors(0, height, corner + at, from.down, from.across)
          .cursors(height, to.bottom, 0, width * step, step);
      down.accept(o.array(0, from.array).array(1, middle).size(width, columns));
      o.cursors(0, width, 0, step, width * step)
          .cursors(width, to.right, to.at + at, to.across, to.down);
      across.accept(o.array(0, middle).array(1, to.array).size(to.bottom, columns));
    }
  }
}
