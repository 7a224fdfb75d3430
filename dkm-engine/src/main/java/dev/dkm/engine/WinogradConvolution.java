package dev.dkm.engine;

import static dev.dkm.engine.Winograd.POINTS;
import static dev.dkm.engine.Winograd.SIDE;
import static dev.dkm.engine.Winograd.TAPS;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.Frame.Scratch;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Panels;

/**
 * A 3 by 3 convolution of stride 1, or its gradient by the input, which is one with the filters
 * turned round.
 */
final class WinogradConvolution<A> implements Step<A> {
  /** The patches that go through together fill about this much of the L2 cache. */
  private static final int GROUP_BYTES = 600 << 10;

  /**
   * Larger filters come from memory, and transforming them for each tile is quicker than reading
   * four times as much.
   */
  private static final int CACHED_BYTES = 4000 << 10;

  private static final int MOST_PATCHES_ON_THE_FLY = 4;
  private static final int CHANNELS_ON_THE_FLY = 64;

  private final Shape input;
  private final Shape output;
  private final boolean gradient;
  private final GridTransform<A> fromInputs;
  private final GridTransform<A> fromTaps;
  private final GridTransform<A> toOutputs;

  /**
   * Each point's matrix, one below another; or each tap's, if they are transformed as they are
   * used.
   */
  private final Panels<A> filters;

  private final boolean onTheFly;

  private final int[] in;
  private final int out;

  WinogradConvolution(Compute<A> compute, Node node, int[] in, int out) {
    this.input = node.input(0).shape();
    this.output = node.shape();
    this.gradient = node.op() == Op.CONVOLVE_INPUT_GRADIENT;
    this.fromInputs = new GridTransform<>(compute, Winograd.INPUT);
    this.fromTaps = new GridTransform<>(compute, Winograd.FILTER);
    this.toOutputs = new GridTransform<>(compute, Winograd.transposed(Winograd.GRADIENT));
    this.filters = new Panels<>(compute);
    this.onTheFly =
        Winograd.patches(input) <= MOST_PATCHES_ON_THE_FLY
            && (long) POINTS * input.columns() * output.columns() * compute.bytes() > CACHED_BYTES;
    this.in = in;
    this.out = out;
  }

  @Override
  public void prepare(Frame<A> frame) {
    int depth = input.columns();
    int channels = gradient ? output.columns() : depth;
    int count = TAPS * TAPS;
    Panels<A> taps =
        (onTheFly ? filters : frame.panels).resize(count * depth, output.columns(), Structure.FULL);
    for (int tap = 0; tap < count; tap++) {
      taps.pack(
          tap * depth,
          depth,
          frame.get(in[1]),
          (gradient ? count - 1 - tap : tap) * channels,
          count * channels,
          !gradient);
    }
    if (onTheFly) {
      return;
    }
    filters.resize(POINTS * depth, output.columns(), Structure.FULL);
    for (int panel = 0; panel < taps.count(); panel++) {
      int slab = depth * taps.width(panel);
      fromTaps.apply(
          frame,
          frame.source.square(taps.data(), taps.at(panel), slab, TAPS),
          frame.target.square(filters.data(), filters.at(panel), slab, SIDE),
          slab);
    }
  }

  @Override
  public void run(Frame<A> frame) {
    int n = frame.examples;
    int depth = input.columns();
    int inSlab = n * depth;
    int outSlab = n * output.columns();
    int patches = Winograd.patches(input);
    int group =
        onTheFly
            ? patches
            : Math.min(
                patches,
                Math.max(
                    1,
                    Integer.highestOneBit(
                        GROUP_BYTES / frame.compute.bytes() / POINTS / (inSlab + outSlab))));
    int inStep = group * inSlab + Compute.SLACK;
    int outStep = group * outSlab + Compute.SLACK;
    A points = frame.scratch(Scratch.FIRST, POINTS * inStep);
    A products = frame.scratch(Scratch.SECOND, POINTS * outStep);
    frame.multiplier.left(points, depth, POINTS * depth, false);
    for (int first = 0; first < patches; first += group) {
      int count = Math.min(group, patches - first);
      for (int i = 0; i < count; i++) {
        fromInputs.apply(
            frame,
            Winograd.patch(frame.source, frame.get(in[0]), input, n, first + i, 1),
            frame.target.square(points, i * inSlab, inStep, SIDE),
            inSlab);
      }
      if (onTheFly) {
        multiplyOnTheFly(frame, count * n, inStep, products, outStep);
      } else {
        for (int point = 0; point < POINTS; point++) {
          frame.multiplier.multiply(
              point * (inStep - depth),
              count * n,
              point * depth,
              (point + 1) * depth,
              filters,
              products,
              point * outStep,
              false);
        }
      }
      for (int i = 0; i < count; i++) {
        toOutputs.apply(
            frame,
            frame.source.square(products, i * outSlab, outStep, SIDE),
            Winograd.patch(frame.target, frame.get(out), output, n, first + i, 0),
            outSlab);
      }
    }
  }

  private void multiplyOnTheFly(Frame<A> frame, int rows, int inStep, A products, int outStep) {
    int depth = input.columns();
    for (int panel = 0; panel < filters.count(); panel++) {
      int width = filters.width(panel);
      int column = filters.column(panel);
      for (int first = 0; first < depth; first += CHANNELS_ON_THE_FLY) {
        int count = Math.min(CHANNELS_ON_THE_FLY, depth - first);
        int step = count * width + Compute.SLACK;
        A block = frame.scratch(Scratch.THIRD, POINTS * step);
        fromTaps.apply(
            frame,
            frame.source.square(
                filters.data(), filters.at(panel) + first * width, depth * width, TAPS),
            frame.target.square(block, 0, step, SIDE),
            count * width);
        for (int point = 0; point < POINTS; point++) {
          frame.panels.view(
              block,
              point * step,
              width,
              count,
              Math.min(width, output.columns() - column),
              Structure.FULL);
          frame.multiplier.multiply(
              point * inStep + first,
              rows,
              0,
              count,
              frame.panels,
              products,
              point * outStep + column,
              output.columns(),
              first > 0);
        }
      }
    }
  }
}
