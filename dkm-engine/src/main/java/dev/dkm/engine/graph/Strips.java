package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Splits the sums along very wide rows, as a kernel with all training rows has, into strips of
 * columns. A tile's strip then stays in the cache from its product to its sum.
 */
public final class Strips {
  private static final int WIDTH = 512;
  private final Map<List<?>, Expr> known = new HashMap<>();

  private Strips() {}

  /** The same values, of a graph that has been lowered. */
  public static List<Expr> split(List<Expr> roots) {
    Strips strips = new Strips();
    return Graphs.rewrite(roots, (old, node) -> strips.narrowed(node));
  }

  private Expr narrowed(Node node) {
    if (node.inputs().isEmpty()
        || node.shape().kind() != Shape.Kind.DATA
        || node.input(0).columns() <= 2 * WIDTH
        || !isMade(node.input(0))) {
      return new Expr(node);
    }
    Expr wide = node.input(0);
    if (node.op() == Op.GATHER && Collections.max(node.columns()) < WIDTH) {
      return Node.gather(strip(wide, 0), node.columns());
    }
    if (node.op() != Op.SUM && !(node.op() == Op.PRODUCT && node.shape().columns() < WIDTH)) {
      return new Expr(node);
    }
    return IntStream.iterate(0, first -> first < wide.columns(), first -> first + WIDTH)
        .mapToObj(
            first ->
                node.op() == Op.SUM
                    ? Sums.perRow(strip(wide, first))
                    : Matrices.product(
                        strip(wide, first),
                        Matrices.transpose(
                            strip(Matrices.transpose(AffineMaps.right(node)), first))))
        .reduce(Expr::plus)
        .orElseThrow();
  }

  /** Whether a product makes it, so that its strips need not be copied out of a whole. */
  private static boolean isMade(Expr wide) {
    Node node = wide.node();
    return node.op() == Op.PRODUCT
        || (node.op().isEntrywise()
            && node.inputs().stream()
                .anyMatch(input -> input.shape().equals(wide.shape()) && isMade(input)));
  }

  private Expr strip(Expr whole, int first) {
    Expr strip = whole.columns() == 1 ? whole : known.get(List.of(whole, first));
    if (strip == null) {
      strip = cut(whole, first, Math.min(WIDTH, whole.columns() - first));
      known.put(List.of(whole, first), strip);
    }
    return strip;
  }

  private Expr cut(Expr whole, int first, int count) {
    Node node = whole.node();
    if (whole.shape().isShared() || !(node.op() == Op.PRODUCT || node.op().isEntrywise())) {
      return Node.gather(whole, IntStream.range(first, first + count).boxed().toList());
    }
    if (node.op() == Op.PRODUCT) {
      return Matrices.product(node.input(0), strip(AffineMaps.right(node), first));
    }
    return Node.with(
        node.op(),
        whole.shape().withColumns(count),
        node.attribute(),
        node.inputs().stream().map(input -> strip(input, first)).toArray(Expr[]::new));
  }
}
