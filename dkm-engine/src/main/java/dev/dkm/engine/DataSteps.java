package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import java.math.BigInteger;

/** The operations that a tile can run, apart from loops. */
final class DataSteps {
  private DataSteps() {}

  static <A> Step<A> of(Compute<A> compute, Node node, int[] in, int out) {
    Shape from = node.input(0).shape();
    Shape to = node.shape();
    return switch (node.op()) {
      case PRODUCT -> new Product<>(compute, node, in, out, true, Workers.SERIAL);
      case CONVOLVE ->
          Winograd.suits(node, from, to)
              ? new WinogradConvolution<>(compute, node, in, out)
              : new Convolution<>(compute, node, in, out);
      case CONVOLVE_INPUT_GRADIENT ->
          Winograd.suits(node, from, to)
              ? new WinogradConvolution<>(compute, node, in, out)
              : new ConvolutionInputGradient<>(compute, node, in, out);
      case CONVOLVE_FILTER_GRADIENT ->
          Winograd.suits(node, from, node.input(1).shape())
              ? new WinogradFilterGradient<>(compute, node, in, out)
              : new ConvolutionFilterGradient<>(
                  (Window) node.attribute(), from, node.input(1).shape(), in[0], in[1], out);
      case WINDOW_MEAN ->
          new WindowMean<>(
              new ScaledSum<>(compute), (Window) node.attribute(), from, to, false, in[0], out);
      case WINDOW_MEAN_GRADIENT ->
          new WindowMean<>(
              new ScaledSum<>(compute), (Window) node.attribute(), to, from, true, in[0], out);
      case MAX_POOL, MAX_POOL_GRADIENT -> new MaxPool<>(compute, node, in, out);
      case PATCHES -> patches(from, to, (Integer) node.attribute(), in[0], out);
      case POOL -> pool(new ScaledSum<>(compute), from, in[0], out);
      case SPREAD ->
          frame -> {
            int slab = frame.examples * to.columns();
            compute.copy(
                frame.get(in[0]), 0, 0, frame.get(out), 0, slab, to.height() * to.width(), slab);
          };
      case RESHAPE -> reshape(from, to, in[0], out);
      case GATHER -> {
        int[] columns = node.columns().stream().mapToInt(j -> j).toArray();
        yield frame ->
            compute.gather(
                frame.get(in[0]), from.columns(), columns, frame.get(out), frame.rows(from));
      }
      case SCATTER -> {
        int[] places = node.columns().stream().mapToInt(j -> j).toArray();
        yield frame ->
            compute.scatter(
                frame.get(in[0]), places, frame.get(out), to.columns(), frame.rows(from));
      }
      case ROW_MAX ->
          frame -> {
            for (int row = 0; row < frame.rows(from); row++) {
              double max = Double.NEGATIVE_INFINITY;
              for (int j = 0; j < from.columns(); j++) {
                max = Math.max(max, compute.get(frame.get(in[0]), row * from.columns() + j));
              }
              compute.fill(frame.get(out), row, 1, max);
            }
          };
      default -> throw new IllegalArgumentException(node.op() + " cannot run on data");
    };
  }

  private static <A> Step<A> pool(ScaledSum<A> sum, Shape from, int in, int out) {
    return frame -> {
      int slab = frame.examples * from.columns();
      frame.compute.fill(frame.get(out), 0, slab, 0);
      for (int p = 0; p < from.height() * from.width(); p++) {
        sum.add(
            frame,
            frame
                .operands
                .place(0, frame.get(in), p * slab, 0)
                .place(1, frame.get(out), 0, 0)
                .size(1, slab),
            1);
      }
    };
  }

  private static <A> Step<A> patches(Shape from, Shape to, int stride, int in, int out) {
    int channels = from.columns();
    int size = (int) Math.sqrt((double) to.columns() / channels);
    return frame -> {
      int n = frame.examples;
      for (int line = 0; line < to.height(); line++) {
        for (int tap = 0; tap < size * size; tap++) {
          int y = Math.min(line * stride + tap / size, from.height() - 1);
          for (int place = 0, run; place < to.width(); place += run) {
            int x = Math.min(place * stride + tap % size, from.width() - 1);
            // At stride 1, neighbours up to the edge are one block of rows.
            run = stride == 1 ? Math.min(from.width() - x, to.width() - place) : 1;
            frame.compute.copy(
                frame.get(in),
                (y * from.width() + x) * n * channels,
                channels,
                frame.get(out),
                (line * to.width() + place) * n * to.columns() + tap * channels,
                to.columns(),
                run * n,
                channels);
          }
        }
      }
    };
  }

  private static <A> Step<A> reshape(Shape from, Shape to, int in, int out) {
    int a = from.columns();
    int b = to.columns();
    int run = BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue();
    return frame -> {
      int n = from.kind() == Shape.Kind.DATA ? frame.examples : 1;
      for (int e = 0; e < from.size(); e += run) {
        frame.compute.copy(
            frame.get(in),
            e / a * n * a + e % a,
            a,
            frame.get(out),
            e / b * n * b + e % b,
            b,
            n,
            run);
      }
    };
  }
}
