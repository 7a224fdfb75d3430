package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.internal.Structure;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Rewrites that keep a graph's value and save work. */
public final class Simplifier {
  private final Map<Node, Expr> known = new HashMap<>();

  private Simplifier() {}

  /**
   * Merges equal expressions, drops steps that cancel, and folds a product into the convolution
   * that only it reads.
   */
  public static List<Expr> fold(List<Expr> roots) {
    Simplifier simplifier = new Simplifier();
    List<Expr> merged = Graphs.rewrite(roots, (old, node) -> simplifier.cancel(node));
    Map<Expr, Integer> uses = Graphs.uses(merged);
    return Graphs.rewrite(
        merged,
        (old, node) -> {
          if (node.attribute() instanceof ProductForm form
              && !form.transposeLeft()
              && node.input(0).node().op() == Op.CONVOLVE
              && Graphs.at(uses, old.node().input(0)) == 1) {
            Node conv = node.input(0).node();
            Expr filters = mix(node.input(1), !form.transposeRight(), conv.input(1));
            return Node.with(Op.CONVOLVE, node.shape(), conv.attribute(), conv.input(0), filters);
          }
          return new Expr(node);
        });
  }

  /** A small matrix times filters. It takes over their scale, which spares passes over them. */
  private static Expr mix(Expr small, boolean transposed, Expr filters) {
    ProductForm form = new ProductForm(transposed, false, Structure.FULL);
    if (!isScaled(filters) || !filters.node().input(1).shape().equals(Shape.SCALAR)) {
      return Node.product(small, filters, form);
    }
    Expr scaled = small.times(filters.node().input(1));
    return Node.product(like(small, scaled), filters.node().input(0), form);
  }

  /** Marks a matrix as having another's zeros. */
  static Expr like(Expr pattern, Expr matrix) {
    Structure structure = pattern.node().structure();
    return structure == Structure.FULL ? matrix : Node.triangle(matrix, structure, 1);
  }

  /** Readies a graph to run: drops stated derivatives, delays broadcasts and merges equals. */
  public static List<Expr> lower(List<Expr> roots) {
    Simplifier simplifier = new Simplifier();
    return Graphs.rewrite(roots, (old, node) -> simplifier.lower(node));
  }

  /** A layer that whitens the blocks which the last one has just put together undoes its work. */
  private Expr cancel(Node node) {
    if (node.op() == Op.SUBTRACT && node.input(0).equals(node.input(1))) {
      return Expr.of(0).broadcastTo(node.shape());
    }
    if (isTimesTransposed(node) && node.input(1).node().op() == Op.INVERT_LOWER) {
      Node inner = node.input(0).node();
      if (isTimesTransposed(inner)
          && inner.input(1).equals(node.input(1).node().input(0))
          && inner.input(1).node().structure() == Structure.LOWER) {
        return inner.input(0);
      }
    }
    return intern(node);
  }

  private static boolean isTimesTransposed(Node node) {
    return node.attribute().equals(new ProductForm(false, true, Structure.FULL));
  }

  private Expr lower(Node node) {
    if (node.op() == Op.STATED) {
      return node.input(0);
    }
    if (node.op() == Op.CONGRUENCE) {
      return Congruences.value(node.input(0), node.input(1));
    }
    if (node.op() == Op.SUM) {
      return sum(node.input(0), node.shape());
    }
    if (!node.op().isEntrywise()) {
      return intern(node);
    }
    List<Expr> inputs =
        node.inputs().stream()
            .map(input -> input.node().op() == Op.BROADCAST ? input.node().input(0) : input)
            .toList();
    if (node.op() == Op.BROADCAST) {
      return intern(node.withInputs(inputs));
    }
    Shape shape = (inputs.size() == 1 ? inputs.get(0) : inputs.get(0).plus(inputs.get(1))).shape();
    Expr small =
        node.op() == Op.MULTIPLY
            ? multiply(inputs.get(0), inputs.get(1))
            : intern(new Node(node.op(), shape, Structure.FULL, inputs, node.attribute()));
    return shape.equals(node.shape()) ? small : intern(small.broadcastTo(node.shape()).node());
  }

  /**
   * Gathers the scalars, rows and columns that scale a matrix, so that it is passed over at most
   * twice.
   */
  private Expr multiply(Expr a, Expr b) {
    Shape shape = a.times(b).shape();
    if (!a.shape().equals(shape) && b.shape().equals(shape)) {
      return multiply(b, a);
    }
    if (isOuter(b) && a.shape().equals(b.shape()) && !isOuter(a)) {
      return multiply(multiply(a, b.node().input(0)), b.node().input(1));
    }
    if (isScaled(a) && a.shape().equals(shape) && !b.shape().equals(shape)) {
      Expr factor = a.node().input(1);
      if (!factor.times(b).shape().equals(shape)) {
        return multiply(a.node().input(0), multiply(factor, b));
      }
    }
    return intern(a.times(b).node());
  }

  /** Takes out of a sum a factor that is constant along it. */
  private Expr sum(Expr a, Shape shape) {
    if (isScaled(a)) {
      Expr factor = a.node().input(1);

      boolean constant =
          factor.shape().equals(shape)
              || factor.shape().equals(Shape.SCALAR)
              || (factor.shape().kind() == Shape.Kind.GROUP
                  && factor.columns() == 1
                  && !shape.isShared());
      if (constant) {
        return multiply(sum(a.node().input(0), shape), factor);
      }
    }
    return intern(Node.sumTo(a, shape).node());
  }

  /** A matrix times something smaller. */
  private static boolean isScaled(Expr a) {
    return a.node().op() == Op.MULTIPLY
        && a.node().input(0).shape().equals(a.shape())
        && !a.node().input(1).shape().equals(a.shape());
  }

  /** A column times a row. */
  private static boolean isOuter(Expr a) {
    return a.node().op() == Op.MULTIPLY
        && a.node().inputs().stream().noneMatch(input -> input.shape().equals(a.shape()));
  }

  private Expr intern(Node node) {
    return known.computeIfAbsent(node, Expr::new);
  }
}
