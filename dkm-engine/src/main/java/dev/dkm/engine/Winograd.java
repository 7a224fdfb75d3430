package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Winograd's F(4×4, 3×3): a patch of 16 outputs from 36 products, where the direct method takes
 * 144. It multiplies polynomials by their values at six points. Those here round several times less
 * than the usual whole numbers.
 */
final class Winograd {
  static final int OUTPUTS = 4;
  static final int TAPS = 3;
  static final int SIDE = OUTPUTS + TAPS - 1;
  static final int POINTS = SIDE * SIDE;

  /** With fewer channels, the transforms cost more than they save. */
  private static final int FEWEST_CHANNELS = 12;

  /** The sixth is infinity. */
  private static final double[] NODES = {0, 0.625, -0.625, 1.5, -1.5};

  /** From a line of inputs to the points. */
  static final double[][] INPUT =
      IntStream.range(0, SIDE).mapToObj(Winograd::vanishing).toArray(double[][]::new);

  /** From a line of taps to the points. */
  static final double[][] FILTER = powers(TAPS, true);

  /**
   * From the gradient by a line of outputs to the points. Its transpose takes the points to the
   * outputs.
   */
  static final double[][] GRADIENT = powers(OUTPUTS, false);

  private Winograd() {}

  static boolean suits(Node node, Shape input, Shape output) {
    return node.attribute() instanceof Window window
        && window.size() == TAPS
        && window.stride() == 1
        && Math.min(input.height(), input.width()) >= TAPS
        && Math.min(input.columns(), output.columns()) >= FEWEST_CHANNELS;
  }

  /** The patches that cover an image. */
  static int patches(Shape image) {
    return across(image.height()) * across(image.width());
  }

  /** Points a grid at a patch's positions, with a margin of 0 or 1 around them. */
  static <A> Grid<A> patch(Grid<A> grid, A data, Shape image, int examples, int patch, int margin) {
    int perLine = across(image.width());
    return grid.image(
        data,
        image.height(),
        image.width(),
        examples * image.columns(),
        patch / perLine * OUTPUTS - margin,
        patch % perLine * OUTPUTS - margin,
        OUTPUTS + 2 * margin);
  }

  static double[][] transposed(double[][] matrix) {
    return IntStream.range(0, matrix[0].length)
        .mapToObj(j -> Stream.of(matrix).mapToDouble(row -> row[j]).toArray())
        .toArray(double[][]::new);
  }

  private static int across(int extent) {
    return (extent + OUTPUTS - 1) / OUTPUTS;
  }

  /** The coefficients of the monic polynomial whose roots are the finite points but one. */
  private static double[] vanishing(int point) {
    double[] coefficients = new double[SIDE];
    coefficients[0] = 1;
    for (int root = 0; root < NODES.length; root++) {
      for (int power = SIDE - 1; power >= 0 && root != point; power--) {
        coefficients[power] =
            (power == 0 ? 0 : coefficients[power - 1]) - NODES[root] * coefficients[power];
      }
    }
    return coefficients;
  }

  /** Each point's first powers; with {@code weighted}, over its distances from the others. */
  private static double[][] powers(int count, boolean weighted) {
    double[][] matrix = new double[SIDE][count];
    for (int point = 0; point < NODES.length; point++) {
      double value = 1;
      for (int other = 0; other < NODES.length && weighted; other++) {
        value /= other == point ? 1 : NODES[point] - NODES[other];
      }
      for (int power = 0; power < count; power++, value *= NODES[point]) {
        matrix[point][power] = value;
      }
    }
    matrix[SIDE - 1][count - 1] = 1;
    return matrix;
  }
}
