package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Panels;

/** A direct convolution's gradient by its input: each position sums the taps that touched it. */
final class ConvolutionInputGradient<A> implements Step<A> {
  private final Window window;
  private final Shape input;
  private final Shape output;

  /** Each tap's matrix, one below another. */
  private final Panels<A> filters;

  private final int[] in;
  private final int out;

  ConvolutionInputGradient(Compute<A> compute, Node node, int[] in, int out) {
    this.window = (Window) node.attribute();
    this.input = node.shape();
    this.output = node.input(0).shape();
    this.filters = new Panels<>(compute);
    this.in = in;
    this.out = out;
  }

  @Override
  public void prepare(Frame<A> frame) {
    int taps = window.size() * window.size();
    filters.resize(taps * output.columns(), input.columns(), Structure.FULL);
    for (int tap = 0; tap < taps; tap++) {
      filters.pack(
          tap * output.columns(),
          output.columns(),
          frame.get(in[1]),
          tap * input.columns(),
          taps * input.columns(),
          false);
    }
  }

  @Override
  public void run(Frame<A> frame) {
    frame.multiplier.left(
        frame.get(in[0]),
        output.columns(),
        window.size() * window.size() * output.columns(),
        false);
    for (int y = 0; y < input.height(); y++) {
      for (int x = 0; x < input.width(); x++) {
        position(frame, y, x);
      }
    }
  }

  private void position(Frame<A> frame, int y, int x) {
    int n = frame.examples;
    int size = window.size();
    int stride = window.stride();
    int depth = output.columns();
    int at = (y * input.width() + x) * n * input.columns();
    boolean touched = false;
    for (int ky = (y + size / 2) % stride, oy = (y + size / 2) / stride;
        ky < size && oy >= 0;
        ky += stride, oy--) {
      for (int kx = (x + size / 2) % stride, ox = (x + size / 2) / stride;
          kx < size && ox >= 0;
          kx += stride, ox--) {
        if (oy < output.height() && ox < output.width()) {
          int k = (ky * size + kx) * depth;
          frame.multiplier.multiply(
              (oy * output.width() + ox) * n * depth - k,
              n,
              k,
              k + depth,
              filters,
              frame.get(out),
              at,
              touched);
          touched = true;
        }
      }
    }
    if (!touched) {
      frame.compute.fill(frame.get(out), at, n * input.columns(), 0);
    }
  }
}
