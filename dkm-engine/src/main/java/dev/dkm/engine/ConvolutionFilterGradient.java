package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;

/** A convolution's gradient by its filters, as [taps and input channels, output channels]. */
final class ConvolutionFilterGradient<A> implements Step<A> {
  private static final double[][] SPREAD = Winograd.transposed(Winograd.OUTPUT);
  private static final double[][] FOLD = Winograd.transposed(Winograd.FILTER);

  private final Window window;
  private final Shape input;
  private final Shape output;
  private final boolean winograd;

  /** The elements that one row of taps has. */
  private final int perLine;

  private final int[] in;
  private final int out;

  ConvolutionFilterGradient(Node node, int[] in, int out) {
    this.window = (Window) node.attribute();
    this.input = node.input(0).shape();
    this.output = node.input(1).shape();
    this.winograd = Winograd.suits(node, input, output);
    this.perLine = window.size() * input.columns() * output.columns();
    this.in = in;
    this.out = out;
  }

  @Override
  public void run(Frame<A> frame) {
    int n = frame.examples;
    int[] offsets = frame.multiplier.offsets(output.width() * n);
    for (int x = 0, row = 0; x < output.width(); x++) {
      for (int example = 0; example < n; example++) {
        offsets[row++] = (x * window.stride() * n + example) * input.columns();
      }
    }
    int inLine = input.width() * n * input.columns();
    int outLine = output.width() * n * output.columns();
    if (winograd) {
      transformed(frame, inLine, outLine);
    } else {
      direct(frame, inLine, outLine);
    }
  }

  private void direct(Frame<A> frame, int inLine, int outLine) {
    frame.compute.fill(frame.get(out), 0, window.size() * perLine, 0);
    for (int y = 0; y < output.height(); y++) {
      pack(frame, frame.get(in[1]), y * outLine);
      for (int ky = 0; ky < window.size(); ky++) {
        int source = window.source(y, ky);
        if (source >= 0 && source < input.height()) {
          addTaps(frame, frame.get(in[0]), source * inLine, frame.get(out), ky * perLine);
        }
      }
    }
  }

  /** The adjoint of {@link WinogradConvolution}, step for step. */
  private void transformed(Frame<A> frame, int inLine, int outLine) {
    A line = frame.scratch(0, inLine);
    A gradient = frame.scratch(2, outLine);
    A sums = frame.scratch(3, Winograd.POINTS * perLine);
    frame.compute.fill(sums, 0, Winograd.POINTS * perLine, 0);
    for (int y = 0; y < output.height(); y += Winograd.OUTPUTS) {
      for (int point = 0; point < Winograd.POINTS; point++) {
        Winograd.mix(
            frame, SPREAD[point], frame.get(in[1]), y, output.height(), outLine, gradient, 0);
        pack(frame, gradient, 0);
        Winograd.mix(
            frame, Winograd.INPUT[point], frame.get(in[0]), y - 1, input.height(), inLine, line, 0);
        addTaps(frame, line, 0, sums, point * perLine);
      }
    }
    for (int ky = 0; ky < Winograd.TAPS; ky++) {
      Winograd.mix(
          frame, FOLD[ky], sums, 0, Winograd.POINTS, perLine, frame.get(out), ky * perLine);
    }
  }

  private void pack(Frame<A> frame, A gradient, int at) {
    frame.panels.take(
        gradient, at, output.width() * frame.examples, output.columns(), Structure.FULL);
  }

  /**
   * Adds the products of one input line with the packed line of the gradient, for one row of taps.
   */
  private void addTaps(Frame<A> frame, A line, int lineAt, A sums, int sumsAt) {
    int n = frame.examples;
    for (int kx = 0; kx < window.size(); kx++) {
      int shift = window.source(0, kx);
      int first = Math.max(0, -Math.floorDiv(shift, window.stride()));
      int end =
          Math.min(output.width(), Math.floorDiv(input.width() - 1 - shift, window.stride()) + 1);
      frame.multiplier.gather(
          line,
          lineAt + shift * n * input.columns(),
          1,
          input.columns(),
          first * n,
          end * n,
          frame.panels,
          sums,
          sumsAt + kx * input.columns() * output.columns(),
          true);
    }
  }
}
