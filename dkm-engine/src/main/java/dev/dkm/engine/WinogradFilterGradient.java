package dev.dkm.engine;

import static dev.dkm.engine.Winograd.POINTS;
import static dev.dkm.engine.Winograd.SIDE;
import static dev.dkm.engine.Winograd.TAPS;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.Frame.Scratch;
import dev.dkm.engine.internal.compute.Compute;

/** The adjoint of {@link WinogradConvolution} by its filters, step for step. */
final class WinogradFilterGradient<A> implements Step<A> {
  /** The rows that are summed in one go, at least. */
  private static final int DEPTH = 64;

  /** The points' sums for a block of input channels fill about this much of the L2 cache. */
  private static final int BLOCK_BYTES = 600 << 10;

  private final Shape input;
  private final Shape output;
  private final GridTransform<A> fromInputs;
  private final GridTransform<A> fromGradient;
  private final GridTransform<A> toTaps;
  private final int[] in;
  private final int out;

  WinogradFilterGradient(Compute<A> compute, Node node, int[] in, int out) {
    this.input = node.input(0).shape();
    this.output = node.input(1).shape();
    this.fromInputs = new GridTransform<>(compute, Winograd.INPUT);
    this.fromGradient = new GridTransform<>(compute, Winograd.GRADIENT);
    this.toTaps = new GridTransform<>(compute, Winograd.transposed(Winograd.FILTER));
    this.in = in;
    this.out = out;
  }

  @Override
  public void run(Frame<A> frame) {
    int n = frame.examples;
    int channels = input.columns();
    int columns = output.columns();
    int patches = Winograd.patches(input);
    int group = Math.min(patches, (DEPTH + n - 1) / n);
    // With a single group, each block's sums are done while they are in the cache.
    int block =
        group < patches
            ? channels
            : Math.min(
                channels,
                Math.max(
                    8,
                    Integer.highestOneBit(BLOCK_BYTES / frame.compute.bytes() / POINTS / columns)));
    int inStep = group * n * channels + Compute.SLACK;
    int outStep = group * n * columns + Compute.SLACK;
    int sumStep = block * columns + Compute.SLACK;
    A points = frame.scratch(Scratch.FIRST, POINTS * inStep);
    A gradients = frame.scratch(Scratch.SECOND, POINTS * outStep);
    A sums = frame.scratch(Scratch.THIRD, POINTS * sumStep);
    frame.multiplier.left(points, channels, group * n, true);
    for (int first = 0; first < patches; first += group) {
      int count = Math.min(group, patches - first);
      for (int i = 0; i < count; i++) {
        fromInputs.apply(
            frame,
            Winograd.patch(frame.source, frame.get(in[0]), input, n, first + i, 1),
            frame.target.square(points, i * n * channels, inStep, SIDE),
            n * channels);
        fromGradient.apply(
            frame,
            Winograd.patch(frame.source, frame.get(in[1]), output, n, first + i, 0),
            frame.target.square(gradients, i * n * columns, outStep, SIDE),
            n * columns);
      }
      for (int channel = 0; channel < channels; channel += block) {
        int rows = Math.min(block, channels - channel);
        for (int point = 0; point < POINTS; point++) {
          frame.panels.view(
              gradients, point * outStep, columns, count * n, columns, Structure.FULL);
          frame.multiplier.multiply(
              point * inStep + channel,
              rows,
              0,
              count * n,
              frame.panels,
              sums,
              point * sumStep,
              first > 0);
        }
        if (first + count == patches) {
          toTaps.apply(
              frame,
              frame.source.square(sums, 0, sumStep, SIDE),
              frame.target.square(frame.get(out), channel * columns, channels * columns, TAPS),
              rows * columns);
        }
      }
    }
  }
}
