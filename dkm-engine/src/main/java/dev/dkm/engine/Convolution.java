package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Panels;

/**
 * A direct convolution. Each tap is a fixed offset from its window's corner, so no patch is copied
 * out, and the padding is skipped.
 */
final class Convolution<A> implements Step<A> {
  private final Window window;
  private final Shape input;
  private final Shape output;
  private final Panels<A> filters;
  private final int[] in;
  private final int out;

  Convolution(Compute<A> compute, Node node, int[] in, int out) {
    this.window = (Window) node.attribute();
    this.input = node.input(0).shape();
    this.output = node.shape();
    this.filters = new Panels<>(compute);
    this.in = in;
    this.out = out;
  }

  @Override
  public void prepare(Frame<A> frame) {
    int depth = window.size() * window.size() * input.columns();
    filters
        .resize(depth, output.columns(), Structure.FULL)
        .pack(0, depth, frame.get(in[1]), 0, depth, true);
  }

  @Override
  public void run(Frame<A> frame) {
    int size = window.size();
    int channels = input.columns();
    int slab = frame.examples * channels;
    int[] offsets = frame.multiplier.left(frame.get(in[0]), channels, size * size * channels);
    for (int tap = 0, k = 0; tap < size * size; tap++) {
      for (int channel = 0; channel < channels; channel++) {
        offsets[k++] = (tap / size * input.width() + tap % size) * slab + channel;
      }
    }
    for (int y = 0; y < output.height(); y++) {
      for (int x = 0, run; x < output.width(); x += run) {
        run = window.stride() == 1 ? window.alike(x, input.width()) : 1;
        positions(frame, y, x, run);
      }
    }
  }

  /** Neighbours whose windows meet the image in the same taps. */
  private void positions(Frame<A> frame, int y, int x, int count) {
    int n = frame.examples;
    int size = window.size();
    int top = window.firstTap(y);
    int bottom = window.endTap(y, input.height());
    int left = window.firstTap(x);
    int right = window.endTap(x, input.width());
    int lines = right - left == size ? bottom - top : 1;
    for (int line = top; line < bottom; line += lines) {
      frame.multiplier.multiply(
          (window.source(y, 0) * input.width() + window.source(x, 0)) * n * input.columns(),
          count * n,
          (line * size + left) * input.columns(),
          ((line + lines - 1) * size + right) * input.columns(),
          filters,
          frame.get(out),
          (y * output.width() + x) * n * output.columns(),
          line > top);
    }
  }
}
