package dev.dkm.core.internal.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.math.Shape;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
/** A convolution's gradient by its filters, as [taps and input channels, output channels]. */
final class ConvolutionFilterGradient<A> implements Step<A> {
  private final Window window;
  private final Shape input;
  private final Shape output;
  private final int[] in;
  private final int out;

  ConvolutionFilterGradient(Node node, int[] in, int out) {
    this.window = (Window) node.attribute();
    this.input = node.input(0).shape();
    this.output = node.input(1).shape();
    this.in = in;
    this.out = out;
  }

  @Override
  public void run(Frame<A> frame) {
    int n = frame.examples;
    int size = window.size();
    int slab = n * input.columns();
    int perTap = input.columns() * output.columns();
    int rows = output.width() * n;
    int[] offsets = frame.multiplier.offsets(rows);
    for (int row = 0; row < rows; row++) { offsets[row] = row / n * window.stride() * slab + row % n * input.columns(); }
    frame.compute.fill(frame.get(out), 0, size * size * perTap, 0);
    for (int y = 0; y < output.height(); y++) {
      frame.panels.resize(rows, output.columns(), Structure.FULL).pack(0, rows, frame.get(in[1]), y * rows * output.columns(), output.columns(), false);
      for (int tap = 0; tap < size * size; tap++) {
        int source = window.source(y, tap / size);
        int shift = window.source(0, tap % size);
        int first = Math.max(0, -Math.floorDiv(shift, window.stride()));
        int end = Math.min(output.width(), Math.floorDiv(input.width() - 1 - shift, window.stride()) + 1);
        if (source >= 0 && source < input.height() && first < end) {
          frame.multiplier.gather(frame.get(in[0]), (source * input.width() + shift) * slab, 1, input.columns(), first * n, end * n, frame.panels, frame.get(out), tap * perTap);
        }
      }
    }
  }
}
