package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Panels;

/** A convolution, one output line at a time, over a ring of packed input lines. */
final class Convolution<A> implements Step<A> {
  private final Window window;
  private final Shape input;
  private final Shape output;
  private final PackedLines lines;
  private final Panels<A> filters;
  private final int[] in;
  private final int out;

  Convolution(Compute<A> compute, Node node, int[] in, int out) {
    this.window = (Window) node.attribute();
    this.input = node.input(0).shape();
    this.output = node.shape();
    this.lines =
        new PackedLines(input.width(), input.columns(), window.size() / 2, window.stride());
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
    int n = frame.examples;
    int size = window.size();
    int perLine = size * input.columns();
    int rows = output.width() * n;
    A ring = frame.scratch(2, lines.capacity(size, n));
    int[] offsets = frame.multiplier.offsets(size * perLine);
    int packed = -1;
    for (int y = 0; y < output.height(); y++) {
      int first = Math.max(0, -window.source(y, 0));
      int end = Math.min(size, input.height() - window.source(y, 0));
      for (int ky = first, k = first * perLine; ky < end; ky++) {
        int source = window.source(y, ky);
        int at = source % size * lines.size(n);
        if (source > packed) {
          lines.pack(
              frame.compute,
              frame.get(in[0]),
              source * input.width() * n * input.columns(),
              ring,
              at,
              n);
          packed = source;
        }
        for (int kx = 0; kx < size; kx++) {
          k = lines.tap(offsets, k, at, kx, n);
        }
      }

      frame.multiplier.gather(
          ring,
          0,
          Compute.PACK,
          rows,
          first * perLine,
          end * perLine,
          filters,
          frame.get(out),
          y * rows * output.columns(),
          false);
    }
  }
}
