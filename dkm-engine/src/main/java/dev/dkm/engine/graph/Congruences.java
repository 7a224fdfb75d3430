package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;

/**
 * {@link Op#CONGRUENCE} and its gradients, as products that compute only a triangle of a symmetric
 * result.
 */
final class Congruences {
  private Congruences() {}

  static Expr value(Expr c, Expr k) {
    return mirrored(
        Node.product(timesEachBlock(c, k), c, new ProductForm(false, true, Structure.LOWER)));
  }

  /** The gradient by C or by K, given that by the value. Both start from one product. */
  static Expr gradient(Node node, int input, Expr g) {
    Expr c = node.input(0);
    Expr k = node.input(1);
    Expr pulled = Matrices.product(g.plus(Matrices.transpose(g)), c);
    return input == 0
        ? timesEachBlock(pulled, k)
        : mirrored(
                Node.product(
                    stacked(c, k),
                    stacked(pulled, k),
                    new ProductForm(true, false, Structure.LOWER)))
            .times(0.5);
  }

  private static Expr timesEachBlock(Expr c, Expr k) {
    return Matrices.reshape(Matrices.product(stacked(c, k), k), c.shape());
  }

  private static Expr stacked(Expr c, Expr k) {
    return Matrices.reshape(c, Shape.shared(c.shape().size() / k.columns(), k.columns()));
  }

  private static Expr mirrored(Expr lower) {
    Expr half = Node.triangle(lower, Structure.LOWER, 0.5);
    return half.plus(Matrices.transpose(half));
  }
}
