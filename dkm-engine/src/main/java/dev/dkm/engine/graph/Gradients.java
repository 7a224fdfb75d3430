package dev.dkm.engine.graph;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.math.Sums;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reverse-mode differentiation, from graph to graph. Each operation's derivative stands here. */
public final class Gradients {
  private Gradients() {}

  /** The gradient of a shared scalar by each variable. */
  public static List<Expr> of(Expr scalar, List<Expr> variables) {
    List<Expr> order = Graphs.order(List.of(scalar));
    Set<Expr> varying = Graphs.dependents(scalar, variables);
    Map<Expr, Expr> sums = new HashMap<>(Map.of(scalar, Expr.of(1)));
    for (int at = order.size() - 1; at >= 0; at--) {
      Expr expr = order.get(at);
      Node node = expr.node();
      Expr g = sums.get(expr);
      if (g == null) {
        continue;
      }
      if (node.structure() != Structure.FULL) {
        g = Node.triangle(g, node.structure(), 1);
      }
      boolean twice =
          (node.op() == Op.MULTIPLY || isSymmetricProduct(node))
              && node.input(0).equals(node.input(1));
      if (twice) {
        g = node.op() == Op.MULTIPLY ? g.times(2) : g.plus(Matrices.transpose(g));
      }
      for (int i = 0; i < (twice ? 1 : node.inputs().size()); i++) {
        Expr input = node.input(i);
        Expr part = varying.contains(input) ? pullBack(expr, i, g) : null;
        if (part != null) {
          sums.merge(
              input,
              node.op().isEntrywise() || node.op() == Op.STATED
                  ? Node.sumTo(part, input.shape())
                  : part,
              Expr::plus);
        }
      }
    }
    return variables.stream()
        .map(v -> sums.getOrDefault(v, Expr.of(0).broadcastTo(v.shape())))
        .toList();
  }

  private static boolean isSymmetricProduct(Node node) {
    return node.attribute() instanceof ProductForm form
        && form.transposeLeft() != form.transposeRight();
  }

  /** The gradient by input {@code i} of {@code y}, given the gradient by y; null where it is 0. */
  private static @Nullable Expr pullBack(Expr y, int i, Expr g) {
    Node node = y.node();
    Expr x = node.input(i);
    return switch (node.op()) {
      case ADD, BROADCAST -> g;
      case SUBTRACT -> i == 0 ? g : g.negate();
      case MULTIPLY -> g.times(node.input(1 - i));
      case DIVIDE -> i == 0 ? g.div(node.input(1)) : g.times(y).div(x).negate();
      case MAX -> {
        Expr first = node.input(0).greaterThan(node.input(1));
        yield g.times(i == 0 ? first : first.negate().plus(1));
      }
      case CLAMP -> Node.with(Op.GATE, y.shape(), node.attribute(), x, g);
      case GATE ->
          i == 0 ? null : Node.with(Op.GATE, y.shape(), node.attribute(), node.input(0), g);
      case SIN -> g.times(x.cos());
      case COS -> g.times(x.sin()).negate();
      case SQRT -> g.times(0.5).div(y);
      case EXP -> g.times(y);
      case LOG -> g.div(x);
      case ACOS -> g.div(x.square().negate().plus(1).sqrt()).negate();
      case LOG_GAMMA -> g.times(Node.of(Op.DIGAMMA, x.shape(), x));
      case STATED -> i % 2 == 1 ? g.times(node.input(i + 1)) : null;
      case GREATER, ROW_MAX -> null; // A row's maximum is only ever a shift that cancels.
      case SUM -> g.broadcastTo(x.shape());
      case PRODUCT -> product(node, i, g);
      case SPARSE_PRODUCT -> Matrices.product(((SparseMatrix) node.attribute()).transpose(), g);
      case CONGRUENCE -> Congruences.gradient(node, i, g);
      case TRANSPOSE -> Matrices.transpose(g);
      case RESHAPE -> Matrices.reshape(g, x.shape());
      case GATHER -> Node.scatter(g, node.columns(), x.columns());
      case SCATTER -> Node.gather(g, node.columns());
      case DIAGONAL -> Matrices.addDiagonal(Expr.of(0).broadcastTo(x.shape()), g);
      case ADD_DIAGONAL -> i == 0 ? g : Matrices.diagonal(g);
      case TRIANGLE -> Node.triangle(g, node.structure(), (Double) node.attribute());
      case CHOLESKY -> cholesky(y, g);
      case INVERT_LOWER ->
          Node.triangle(
              Node.product(lowerOfCross(y, g, 1), y, new ProductForm(false, true, Structure.LOWER))
                  .negate(),
              Structure.LOWER,
              1);
      case CONVOLVE ->
          i == 0
              ? Node.with(Op.CONVOLVE_INPUT_GRADIENT, x.shape(), node.attribute(), g, node.input(1))
              : Matrices.transpose(
                  Node.with(
                      Op.CONVOLVE_FILTER_GRADIENT,
                      Shape.shared(x.columns(), y.columns()),
                      node.attribute(),
                      node.input(0),
                      g));
      case WINDOW_MEAN -> Node.with(Op.WINDOW_MEAN_GRADIENT, x.shape(), node.attribute(), g);
      case MAX_POOL -> Node.with(Op.MAX_POOL_GRADIENT, x.shape(), node.attribute(), x, y, g);
      case STACK -> Node.of(Op.UNSTACK, x.shape(), g);
      case UNSTACK -> Node.of(Op.STACK, x.shape(), g);
      case POOL -> Node.of(Op.SPREAD, x.shape(), g);
      case SPREAD -> Node.of(Op.POOL, x.shape(), g);
      default ->
          throw new InputException(
              "%s has no derivative; use it only in initial or frozen state.", node.op());
    };
  }

  private static Expr product(Node node, int i, Expr g) {
    ProductForm form = (ProductForm) node.attribute();
    Expr a = node.input(0);
    Expr b = node.input(1);
    boolean flipA = form.transposeLeft();
    boolean flipB = form.transposeRight();
    Structure needed = node.input(i).node().structure();
    if (i == 0) {
      return flipA
          ? Node.product(b, g, new ProductForm(flipB, true, needed))
          : Node.product(g, b, new ProductForm(false, !flipB, needed));
    }
    return flipB
        ? Node.product(g, a, new ProductForm(true, flipA, needed))
        : Node.product(a, g, new ProductForm(!flipA, false, needed));
  }

  /**
   * The symmetric part of {@code inverse(L') P inverse(L)}, where P is the lower triangle of {@code
   * L' g} with its diagonal halved.
   */
  private static Expr cholesky(Expr chol, Expr g) {
    Expr inverse = Matrices.invertLower(chol);
    Expr s = Sums.cross(inverse, Matrices.product(lowerOfCross(chol, g, 0.5), inverse));
    return s.plus(Matrices.transpose(s)).times(0.5);
  }

  private static Expr lowerOfCross(Expr a, Expr b, double diagonalWeight) {
    return Node.triangle(
        Node.product(a, b, new ProductForm(true, false, Structure.LOWER)),
        Structure.LOWER,
        diagonalWeight);
  }
}
