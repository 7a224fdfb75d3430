package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Winograd's F(4, 3) down the lines of an image: four output lines from six products where the
 * direct method takes twelve. Along a line the convolution stays direct, which keeps the rounding
 * error and the filters' size near those of the direct method.
 */
final class Winograd {
  static final int OUTPUTS = 4;
  static final int POINTS = 6;
  static final int TAPS = 3;

  /** From six input lines to the points 0, 1, -1, 2, -2 and infinity. */
  static final double[][] INPUT = {
    {4, 0, -5, 0, 1, 0},
    {0, -4, -4, 1, 1, 0},
    {0, 4, -4, -1, 1, 0},
    {0, -2, -1, 2, 1, 0},
    {0, 2, -1, -2, 1, 0},
    {0, 4, 0, -5, 0, 1}
  };

  /** From three rows of taps to the points. */
  static final double[][] FILTER = {
    {1 / 4.0, 0, 0},
    {-1 / 6.0, -1 / 6.0, -1 / 6.0},
    {-1 / 6.0, 1 / 6.0, -1 / 6.0},
    {1 / 24.0, 1 / 12.0, 1 / 6.0},
    {1 / 24.0, -1 / 12.0, 1 / 6.0},
    {0, 0, 1}
  };

  /** From the points to four output lines. */
  static final double[][] OUTPUT = {
    {1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}
  };

  private Winograd() {}

  /** Whether it pays. With fewer channels, the transforms cost more than they save. */
  static boolean suits(Node node, Shape input, Shape output) {
    return node.attribute().equals(new Window(TAPS, 1))
        && input.height() >= OUTPUTS
        && Math.min(input.columns(), output.columns()) >= Compute.PACK;
  }

  static double[][] transposed(double[][] matrix) {
    return IntStream.range(0, matrix[0].length)
        .mapToObj(j -> Stream.of(matrix).mapToDouble(row -> row[j]).toArray())
        .toArray(double[][]::new);
  }

  /**
   * Writes a weighted sum of an array's lines, from line {@code first} on, in which those outside
   * the array's {@code count} are zero.
   */
  static <A> void mix(
      Frame<A> frame,
      double[] weights,
      A lines,
      int first,
      int count,
      int length,
      A out,
      int outAt) {
    int term = 0;
    for (int j = Math.max(0, -first); j < Math.min(weights.length, count - first); j++) {
      if (weights[j] != 0) {
        frame.termAt[term] = (first + j) * length;
        frame.termWeights[term++] = weights[j];
      }
    }
    Arrays.fill(
        frame.termAt,
        term,
        Compute.TERMS,
        term == 0 ? Math.max(0, first) * length : frame.termAt[0]);
    Arrays.fill(frame.termWeights, term, Compute.TERMS, 0);
    frame.compute.combine(lines, frame.termAt, frame.termWeights, out, outAt, length);
  }
}
