package dev.dkm.engine;

import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Shape;

/** The largest entries in squares of positions. */
record MaxPool<A>(int size, Shape input, Shape output, int in, int out) implements Step<A> {
  @Override
  public void run(Frame<A> frame) {
    int slab = frame.examples * input.columns();
    A image = frame.get(in);
    A maxima = frame.get(out);
    // In order of the result, since each operation may run on into the next position.
    for (int p = 0; p < output.height() * output.width(); p++) {
      int top = p / output.width() * size;
      int left = p % output.width() * size;
      frame.compute.copy(
          image, (top * input.width() + left) * slab, slab, maxima, p * slab, slab, 1, slab);
      for (int y = top; y < Math.min(top + size, input.height()); y++) {
        for (int x = y == top ? left + 1 : left; x < Math.min(left + size, input.width()); x++) {
          frame.compute.binary(
              Op.MAX,
              maxima,
              p * slab,
              image,
              (y * input.width() + x) * slab,
              maxima,
              p * slab,
              slab);
        }
      }
    }
  }

  /** Hands each square's gradient to the first position that holds its maximum. */
  record Gradient<A>(int size, Shape input, Shape output, int in, int maxima, int gradient, int out)
      implements Step<A> {
    @Override
    public void run(Frame<A> frame) {
      int slab = frame.examples * input.columns();
      A rest = frame.scratch(2, slab);
      for (int p = 0; p < output.height() * output.width(); p++) {
        int top = p / output.width() * size;
        int left = p % output.width() * size;
        frame.compute.copy(frame.get(gradient), p * slab, slab, rest, 0, slab, 1, slab);
        for (int y = top; y < Math.min(top + size, input.height()); y++) {
          for (int x = left; x < Math.min(left + size, input.width()); x++) {
            frame.compute.claim(
                frame.get(in),
                frame.get(out),
                (y * input.width() + x) * slab,
                frame.get(maxima),
                p * slab,
                rest,
                slab);
          }
        }
      }
    }
  }
}
