package dev.dkm.engine;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.internal.Window;
import dev.dkm.api.math.Shape;

/**
 * Counts what an operation's tiles must do for one example, without what triangles and Winograd's
 * method spare.
 */
final class MultiplyAdds {
  private MultiplyAdds() {}

  static double of(Node node) {
    return switch (node.op()) {
      case PRODUCT -> product(node);
      case CONVOLVE -> convolution(node, node.input(0).shape(), node.shape());
      case CONVOLVE_INPUT_GRADIENT -> convolution(node, node.shape(), node.input(0).shape());
      case CONVOLVE_FILTER_GRADIENT ->
          convolution(node, node.input(0).shape(), node.input(1).shape());
      default -> 0;
    };
  }

  private static double product(Node node) {
    boolean half =
        node.input(1).node().structure() != Structure.FULL
            || ((ProductForm) node.attribute()).needed() != Structure.FULL
            || node.input(0).equals(node.input(1));
    return (half ? 0.5 : 1) * node.input(0).shape().size() * node.shape().columns();
  }

  private static double convolution(Node node, Shape input, Shape output) {
    int size = ((Window) node.attribute()).size();
    double each =
        Winograd.suits(node, input, output)
            ? (double) Winograd.POINTS * Winograd.patches(input)
            : (double) size * size * output.height() * output.width();
    return each * input.columns() * output.columns();
  }
}
