package dev.dkm.engine;

import dev.dkm.engine.Frame.Scratch;
import dev.dkm.engine.internal.compute.Code;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.FormulaBuilder;
import dev.dkm.engine.internal.compute.Operands;
import java.util.Comparator;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Takes a square X of slabs to {@code T X T'}, for a small fixed matrix T. Slabs that do not exist
 * are zero, or unwanted.
 */
final class GridTransform<A> {
  /** Slabs go through in pieces, so that the half-done square stays in the L1 cache. */
  private static final int PIECE_BYTES = 1024;

  private final int outputs;
  private final int inputs;
  private final int piece;
  private final Consumer<Operands<A>> loop;

  GridTransform(Compute<A> compute, double[][] matrix) {
    outputs = matrix.length;
    inputs = matrix[0].length;
    piece = PIECE_BYTES / compute.bytes();
    FormulaBuilder f = new FormulaBuilder();
    int[] terms = IntStream.range(0, inputs).map(j -> f.read(Code.LOAD, j, j)).toArray();
    for (int i = 0; i < outputs; i++) {
      f.write(Code.STORE, combine(f, matrix[i], terms), inputs + i, inputs + i);
    }
    loop = compute.routines().exactLoop(f.build(false));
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
    return sum;
  }

  /** Transforms the first {@code length} elements of each slab. */
  void apply(Frame<A> frame, Grid<A> from, Grid<A> to, int length) {
    // An odd number of cache lines between slabs spreads them over the cache's sets.
    int step = piece + Compute.SLACK;
    int unwanted = outputs * inputs * step;
    A middle = frame.scratch(Scratch.INNER, unwanted + step);
    A zeros = frame.scratch(Scratch.ZEROS, piece);
    Operands<A> o = frame.operands;
    for (int at = 0; at < length; at += piece) {
      int columns = Math.min(piece, length - at);
      for (int i = 0; i < inputs; i++) {
        if (i >= from.top && i < from.bottom) {
          o.place(
              i, from.array, from.at + i * from.down + from.left * from.across + at, from.across);
        } else {
          o.place(i, zeros, 0, 0);
        }
      }
      for (int i = 0; i < outputs; i++) {
        o.place(inputs + i, middle, (i * inputs + from.left) * step, step);
      }
      loop.accept(o.size(from.right - from.left, columns));
      for (int j = 0; j < inputs; j++) {
        if (j >= from.left && j < from.right) {
          o.place(j, middle, j * step, inputs * step);
        } else {
          o.place(j, zeros, 0, 0);
        }
      }
      for (int j = 0; j < outputs; j++) {
        if (j < to.right) {
          o.place(inputs + j, to.array, to.at + j * to.across + at, to.down);
        } else {
          o.place(inputs + j, middle, unwanted, 0);
        }
      }
      loop.accept(o.size(to.bottom, columns));
    }
  }
}
