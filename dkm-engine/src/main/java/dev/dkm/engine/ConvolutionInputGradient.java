package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Panels;
import java.util.List;
import java.util.stream.Stream;

/**
 * A convolution's gradient by its input. Input positions that are equal modulo the stride meet the
 * same taps, so each such phase is a small convolution of its own over the output's gradient.
 */
final class ConvolutionInputGradient<A> implements Step<A> {
  private final int size;
  private final int stride;
  private final int padding;
  private final Shape input;
  private final Shape output;
  private final PackedLines lines;
  private final List<Panels<A>> phases;
  private final int[] in;
  private final int out;

  ConvolutionInputGradient(Compute<A> compute, Node node, int[] in, int out) {
    Window window = (Window) node.attribute();
    this.size = window.size();
    this.stride = window.stride();
    this.padding = size / 2;
    this.input = node.shape();
    this.output = node.input(0).shape();
    this.lines = new PackedLines(output.width(), output.columns(), padding, 1);
    this.phases =
        Stream.generate(() -> new Panels<>(compute)).limit((long) stride * stride).toList();
    this.in = in;
    this.out = out;
  }

  @Override
  public void prepare(Frame<A> frame) {
    for (int phase = 0; phase < phases.size(); phase++) {
      Panels<A> filters =
          phases
              .get(phase)
              .resize(
                  taps(phase / stride) * taps(phase % stride) * output.columns(),
                  input.columns(),
                  Structure.FULL);
      int k = 0;
      for (int ky = phase / stride; ky < size; ky += stride) {
        for (int kx = phase % stride; kx < size; kx += stride, k += output.columns()) {
          filters.pack(
              k,
              output.columns(),
              frame.get(in[1]),
              (ky * size + kx) * input.columns(),
              size * size * input.columns(),
              false);
        }
      }
    }
  }

  @Override
  public void run(Frame<A> frame) {
    int n = frame.examples;
    A ring = frame.scratch(2, lines.capacity(size, n));
    int packed = 0;
    for (int y = 0; y < input.height(); y++) {
      for (; packed < output.height() && packed <= (y + padding) / stride; packed++) {
        lines.pack(
            frame.compute,
            frame.get(in[0]),
            packed * output.width() * n * output.columns(),
            ring,
            packed % size * lines.size(n),
            n);
      }
      for (int x = 0; x < Math.min(stride, input.width()); x++) {
        phase(frame, ring, y, x);
      }
    }
  }

  /** Every {@code stride}th position of a line, from {@code x} on. */
  private void phase(Frame<A> frame, A ring, int y, int x) {
    int n = frame.examples;
    int firstY = (y + padding) % stride;
    int firstX = (x + padding) % stride;
    int[] offsets = frame.multiplier.offsets(size * size * output.columns());
    int from = 0;
    int to = 0;
    for (int ky = firstY; ky < size && ky <= y + padding; ky += stride) {
      int source = (y + padding - ky) / stride;
      for (int kx = firstX; kx < size; kx += stride) {
        to =
            lines.tap(
                offsets,
                to,
                source % size * lines.size(n),
                (x + padding - kx) / stride + padding,
                n);
      }
      from = source < output.height() ? from : to;
    }
    int positions = (input.width() - x + stride - 1) / stride;
    int slab = n * input.columns();
    int at = (y * input.width() + x) * slab;
    A target = stride == 1 ? frame.get(out) : frame.scratch(3, positions * slab);
    int targetAt = stride == 1 ? at : 0;

    frame.multiplier.gather(
        ring,
        0,
        Compute.PACK,
        positions * n,
        from,
        to,
        phases.get(firstY * stride + firstX),
        target,
        targetAt,
        false);
    if (stride > 1) {
      frame.compute.copy(target, 0, slab, frame.get(out), at, stride * slab, positions, slab);
    }
  }

  private int taps(int first) {
    return Math.max(0, size - first + stride - 1) / stride;
  }
}
