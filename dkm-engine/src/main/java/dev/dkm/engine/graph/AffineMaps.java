package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Joins the shifts, scales and products that follow one another on data. That moves work to the
 * shared side, so it suits prediction, which does the shared work once.
 */
public final class AffineMaps {
  private static final Set<Op> AFFINE = EnumSet.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE);

  /** Their results are stored whoever reads them, so a product may as well read them directly. */
  private static final Set<Op> LINEAR = EnumSet.of(Op.PRODUCT, Op.CONVOLVE);

  private AffineMaps() {}

  public static List<Expr> join(List<Expr> roots) {
    List<Expr> delayed =
        Graphs.rewrite(
            roots,
            (old, node) ->
                isOnData(node) && isAffineInLinear(node.input(0))
                    ? delay(node.input(0), right(node))
                    : new Expr(node));
    Map<Expr, Integer> uses = Graphs.uses(delayed);
    return Graphs.rewrite(
        delayed,
        (old, node) ->
            isOnData(node)
                    && isOnData(node.input(0).node())
                    && Graphs.at(uses, old.node().input(0)) == 1
                ? chain(node)
                : new Expr(node));
  }

  /** {@code x * matrix}, with x's scales in the matrix and its shifts after the product. */
  private static Expr delay(Expr x, Expr matrix) {
    Node node = x.node();
    if (!AFFINE.contains(node.op())) {
      return Matrices.product(x, matrix);
    }
    Expr row = node.input(1).broadcastTo(Shape.shared(1, x.columns()));
    Expr inner = node.input(0);
    return switch (node.op()) {
      case ADD -> delay(inner, matrix).plus(Matrices.product(row, matrix));
      case SUBTRACT -> delay(inner, matrix).minus(Matrices.product(row, matrix));
      case MULTIPLY -> delay(inner, Simplifier.like(matrix, matrix.times(Matrices.transpose(row))));
      default -> delay(inner, Simplifier.like(matrix, matrix.div(Matrices.transpose(row))));
    };
  }

  /** One product in place of two, unless it would be more work. */
  private static Expr chain(Node outer) {
    Node inner = outer.input(0).node();
    Expr both = Matrices.product(right(inner), right(outer));
    return work(both) <= work(right(inner)) + work(right(outer))
        ? Matrices.product(inner.input(0), both)
        : new Expr(outer);
  }

  private static boolean isAffineInLinear(Expr x) {
    Node node = x.node();
    return LINEAR.contains(node.op())
        || (AFFINE.contains(node.op())
            && node.input(0).shape().equals(x.shape())
            && node.input(1).shape().isShared()
            && node.input(1).shape().height() == 1
            && isAffineInLinear(node.input(0)));
  }

  private static boolean isOnData(Node node) {
    return node.op() == Op.PRODUCT && node.shape().kind() == Shape.Kind.DATA;
  }

  /** A product's right operand, as it is read. */
  static Expr right(Node product) {
    return ((ProductForm) product.attribute()).transposeRight()
        ? Matrices.transpose(product.input(1))
        : product.input(1);
  }

  private static int work(Expr matrix) {
    return matrix.shape().size() * (matrix.node().structure() == Structure.FULL ? 2 : 1);
  }
}
