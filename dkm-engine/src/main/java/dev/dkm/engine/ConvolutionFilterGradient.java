package dev.dkm.engine;

import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;

/**
 * A direct convolution's gradient by its filters, as [taps and input channels, output channels].
 */
record ConvolutionFilterGradient<A>(
    Window window, Shape input, Shape output, int image, int gradient, int out) implements Step<A> {
  @Override
  public void run(Frame<A> frame) {
    int n = frame.examples;
    int rows = output.width() * n;
    int[] offsets = frame.multiplier.left(frame.get(image), 1, rows);
    for (int x = 0, row = 0; x < output.width(); x++) {
      for (int example = 0; example < n; example++) {
        offsets[row++] = (x * window.stride() * n + example) * input.columns();
      }
    }
    frame.compute.fill(
        frame.get(out), 0, window.size() * window.size() * input.columns() * output.columns(), 0);
    for (int y = 0; y < output.height(); y++) {
      frame.panels.take(
          frame.get(gradient), y * rows * output.columns(), rows, output.columns(), Structure.FULL);
      for (int ky = window.firstTap(y); ky < window.endTap(y, input.height()); ky++) {
        for (int kx = 0; kx < window.size(); kx++) {
          addTap(frame, window.source(y, ky), ky * window.size() + kx, window.source(0, kx));
        }
      }
    }
  }

  /** Adds the products of one input line, shifted, with the line of the gradient in the panels. */
  private void addTap(Frame<A> frame, int line, int tap, int shift) {
    int n = frame.examples;
    int first = Math.max(0, -Math.floorDiv(shift, window.stride()));
    int end =
        Math.min(output.width(), Math.floorDiv(input.width() - 1 - shift, window.stride()) + 1);
    frame.multiplier.multiply(
        (line * input.width() + shift) * n * input.columns(),
        input.columns(),
        first * n,
        end * n,
        frame.panels,
        frame.get(out),
        tap * input.columns() * output.columns(),
        true);
  }
}
