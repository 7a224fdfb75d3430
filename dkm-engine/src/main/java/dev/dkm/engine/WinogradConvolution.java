package dev.dkm.engine;

import static dev.dkm.engine.Winograd.OUTPUTS;
import static dev.dkm.engine.Winograd.POINTS;
import static dev.dkm.engine.Winograd.TAPS;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Panels;
import java.util.List;
import java.util.stream.Stream;

/**
 * A 3 by 3 convolution of stride 1, or its gradient by the input, which is one with the filters
 * turned round.
 */
final class WinogradConvolution<A> implements Step<A> {
  private final Shape input;
  private final Shape output;
  private final boolean gradient;
  private final PackedLines lines;
  private final List<Panels<A>> filters;
  private final A mixed;
  private final int[] in;
  private final int out;

  WinogradConvolution(Compute<A> compute, Node node, int[] in, int out) {
    this.input = node.input(0).shape();
    this.output = node.shape();
    this.gradient = node.op() == Op.CONVOLVE_INPUT_GRADIENT;
    this.lines = new PackedLines(input.width(), input.columns(), 1, 1);
    this.filters = Stream.generate(() -> new Panels<>(compute)).limit(POINTS).toList();
    this.mixed = compute.allocate(TAPS * input.columns() * output.columns());
    this.in = in;
    this.out = out;
  }

  @Override
  public void prepare(Frame<A> frame) {
    int channels = gradient ? output.columns() : input.columns();
    int length = TAPS * channels;
    int[] at = new int[Compute.TERMS];
    double[] weights = new double[Compute.TERMS];
    for (int point = 0; point < POINTS; point++) {
      System.arraycopy(Winograd.FILTER[point], 0, weights, 0, TAPS);
      for (int filter = 0; filter < (gradient ? input.columns() : output.columns()); filter++) {
        for (int ky = 0; ky < TAPS; ky++) {
          at[ky] = (filter * TAPS + (gradient ? TAPS - 1 - ky : ky)) * length;
        }
        frame.compute.combine(frame.get(in[1]), at, weights, mixed, filter * length, length);
      }
      Panels<A> panels =
          filters.get(point).resize(TAPS * input.columns(), output.columns(), Structure.FULL);
      for (int kx = 0; kx < TAPS; kx++) {
        panels.pack(
            kx * input.columns(),
            input.columns(),
            mixed,
            (gradient ? TAPS - 1 - kx : kx) * channels,
            length,
            !gradient);
      }
    }
  }

  @Override
  public void run(Frame<A> frame) {
    int n = frame.examples;
    int rows = input.width() * n;
    int outLine = rows * output.columns();
    // With one block of channels a line is already in packed order, and needs only its padding.
    boolean inPlace = input.columns() == Compute.PACK;
    A packed = frame.scratch(2, lines.capacity(1, n));
    A line = inPlace ? packed : frame.scratch(0, rows * input.columns());
    A products = frame.scratch(3, POINTS * outLine);
    int[] offsets = frame.multiplier.offsets(TAPS * input.columns());
    for (int kx = 0, k = 0; kx < TAPS; kx++) {
      k = lines.tap(offsets, k, 0, kx, n);
    }
    lines.pad(frame.compute, packed, 0, n);
    for (int y = 0; y < output.height(); y += OUTPUTS) {
      for (int point = 0; point < POINTS; point++) {
        Winograd.mix(
            frame,
            Winograd.INPUT[point],
            frame.get(in[0]),
            y - 1,
            input.height(),
            rows * input.columns(),
            line,
            inPlace ? n * Compute.PACK : 0);
        if (!inPlace) {
          lines.copy(frame.compute, line, 0, packed, 0, n);
        }
        frame.multiplier.gather(
            packed,
            0,
            Compute.PACK,
            rows,
            0,
            TAPS * input.columns(),
            filters.get(point),
            products,
            point * outLine,
            false);
      }
      for (int i = 0; i < Math.min(OUTPUTS, output.height() - y); i++) {
        Winograd.mix(
            frame,
            Winograd.OUTPUT[i],
            products,
            0,
            POINTS,
            outLine,
            frame.get(out),
            (y + i) * outLine);
      }
    }
  }
}
