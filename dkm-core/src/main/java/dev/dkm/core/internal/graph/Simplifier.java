package dev.dkm.core.internal.graph;

import dev.dkm.api.math.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.ProductForm;
import dev.dkm.api.math.Shape;
import java.util.stream.Stream;
import dev.dkm.api.internal.Structure;
/** Rewrites that keep a graph's value and save work. */
public final class Simplifier {
  private final Map<Node, Expr> known = new HashMap<>();

  private Simplifier() {}

  /** Merges equal expressions, and folds a product into the convolution that only it reads. */
  public static List<Expr> fold(List<Expr> roots) {
    Simplifier simplifier = new Simplifier();
    List<Expr> merged = Graphs.rewrite(roots, (old, node) -> simplifier.intern(node));
    Map<Expr, Integer> uses = new HashMap<>();
    Stream.concat(merged.stream(), Graphs.order(merged).stream().flatMap(expr -> expr.node().inputs().stream())).forEach(input -> uses.merge(input, 1, Integer::sum));
    return Graphs.rewrite(merged, (old, node) -> {
      if (node.attribute() instanceof ProductForm form && !form.transposeLeft() && node.input(0).node().op() == Op.CONVOLVE && Graphs.at(uses, old.node().input(0)) == 1) {
        Node conv = node.input(0).node();
        Expr filters = Node.product(node.input(1), conv.input(1), new ProductForm(!form.transposeRight(), false, Structure.FULL));
        return Node.with(Op.CONVOLVE, node.shape(), conv.attribute(), conv.input(0), filters);
      }
      return new Expr(node);
    });
  }

  /** Readies a graph to run: drops stated derivatives, delays broadcasts and merges equals. */
  public static List<Expr> lower(List<Expr> roots) {
    Simplifier simplifier = new Simplifier();
    return Graphs.rewrite(roots, (old, node) -> simplifier.lower(node));
  }

  private Expr lower(Node node) {
    if (node.op() == Op.STATED) { return node.input(0); }
    if (!node.op().isEntrywise()) { return intern(node); }
    List<Expr> inputs = node.inputs().stream().map(input -> input.node().op() == Op.BROADCAST ? input.node().input(0) : input).toList();
    if (node.op() == Op.BROADCAST) { return intern(node.withInputs(inputs)); }
    Shape shape = (inputs.size() == 1 ? inputs.get(0) : inputs.get(0).plus(inputs.get(1))).shape();
    Expr small = intern(new Node(node.op(), shape, Structure.FULL, inputs, node.attribute()));
    if (node.op() == Op.MULTIPLY) { small = mergeScalars(small); }
    return shape.equals(node.shape()) ? small : intern(small.broadcastTo(node.shape()).node());
  }

  /** {@code (x * a) * b} becomes {@code x * (a * b)} for scalars a and b. */
  private Expr mergeScalars(Expr product) {
    Node outer = product.node();
    Node inner = outer.input(0).node();
    if (inner.op() != Op.MULTIPLY || !isScalar(outer.input(1)) || !isScalar(inner.input(1)) || isScalar(product)) { return product; }
    return intern(inner.input(0).times(intern(inner.input(1).times(outer.input(1)).node())).node());
  }

  private static boolean isScalar(Expr expr) { return expr.shape().equals(Shape.SCALAR); }

  private Expr intern(Node node) { return known.computeIfAbsent(node, Expr::new); }
}
