package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.Frame.Scratch;
import dev.dkm.engine.internal.compute.Code;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Formula;
import dev.dkm.engine.internal.compute.FormulaBuilder;
import dev.dkm.engine.internal.compute.Operands;
import java.util.function.Consumer;

/**
 * The largest entries in squares of positions, or the gradient, which goes to the first position
 * that holds the maximum. A square goes through four positions at a time, and repeats one where it
 * has too few.
 */
final class MaxPool<A> implements Step<A> {
  private static final int AT_ONCE = 4;

  /** The arrays, and after the positions' cursors those of the last three. */
  private static final int IMAGE = 0;

  private static final int CLAIMED = 1;
  private static final int MAXIMA = AT_ONCE;
  private static final int CARRIED = AT_ONCE + 1;
  private static final int LEFT = AT_ONCE + 2;

  private final int size;
  private final Shape input;
  private final Shape output;
  private final boolean gradient;
  private final Consumer<Operands<A>> loop;
  private final int[] in;
  private final int out;

  MaxPool(Compute<A> compute, Node node, int[] in, int out) {
    this.size = (Integer) node.attribute();
    this.gradient = node.op() == Op.MAX_POOL_GRADIENT;
    this.input = node.input(0).shape();
    this.output = gradient ? node.input(1).shape() : node.shape();
    this.loop = compute.routines().exactLoop(gradient ? claim() : maximum());
    this.in = in;
    this.out = out;
  }

  private static Formula maximum() {
    FormulaBuilder f = new FormulaBuilder();
    int best = f.read(Code.LOAD, CARRIED, CARRIED);
    for (int i = 0; i < AT_ONCE; i++) {
      best = f.max(best, f.read(Code.LOAD, IMAGE, i));
    }
    f.write(Code.STORE, best, MAXIMA, MAXIMA);
    return f.build(false);
  }

  private static Formula claim() {
    FormulaBuilder f = new FormulaBuilder();
    int best = f.read(Code.LOAD, MAXIMA, MAXIMA);
    int left = f.read(Code.LOAD, CARRIED, CARRIED);
    int[] claims = new int[AT_ONCE];
    for (int i = 0; i < AT_ONCE; i++) {
      claims[i] = f.apply(Code.IF_EQUAL, f.read(Code.LOAD, IMAGE, i), best, left, f.constant(0));
      left = f.apply(Code.SUBTRACT, left, claims[i]);
    }
    // Backwards, so that a repeated position keeps its first claim.
    for (int i = AT_ONCE - 1; i >= 0; i--) {
      f.write(Code.STORE, claims[i], CLAIMED, i);
    }
    f.write(Code.STORE, left, LEFT, LEFT);
    return f.build(false);
  }

  @Override
  public void run(Frame<A> frame) {
    int slab = frame.examples * input.columns();
    A maxima = frame.get(gradient ? in[1] : out);
    A left = frame.scratch(Scratch.FIRST, slab);
    Operands<A> o =
        frame
            .operands
            .array(IMAGE, frame.get(in[0]))
            .array(CLAIMED, frame.get(out))
            .place(LEFT, left, 0, 0);
    for (int p = 0; p < output.height() * output.width(); p++) {
      int y = p / output.width() * size;
      int x = p % output.width() * size;
      int width = Math.min(size, input.width() - x);
      int count = Math.min(size, input.height() - y) * width;
      int corner = y * input.width() + x;
      o.place(MAXIMA, maxima, p * slab, 0)
          .place(CARRIED, frame.get(in[gradient ? 2 : 0]), (gradient ? p : corner) * slab, 0);
      for (int first = 0; first < count; first += AT_ONCE) {
        for (int i = 0; i < AT_ONCE; i++) {
          int position = Math.min(first + i, count - 1);
          o.cursor(i, (corner + position / width * input.width() + position % width) * slab, 0);
        }
        loop.accept(o.size(1, slab));
        o.place(CARRIED, gradient ? left : maxima, gradient ? 0 : p * slab, 0);
      }
    }
  }
}
