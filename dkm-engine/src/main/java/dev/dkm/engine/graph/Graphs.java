package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Walks and rewrites expression graphs. */
public final class Graphs {
  private Graphs() {}

  /** Everything that the roots depend on, inputs first. */
  public static List<Expr> order(Collection<Expr> roots) {
    return order(roots, expr -> false);
  }

  /** The same, without looking behind the expressions at a boundary. */
  public static List<Expr> order(Collection<Expr> roots, Predicate<Expr> boundary) {
    Set<Expr> seen = new HashSet<>(roots);
    Deque<Expr> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      Expr expr = open.pop();
      if (!boundary.test(expr)) {
        expr.node().inputs().stream().filter(seen::add).forEach(open::push);
      }
    }
    return seen.stream().sorted(Comparator.comparingLong(Expr::serial)).toList();
  }

  /**
   * Rebuilds the graph in its own order, keeping the leaves.
   *
   * @param rule takes an expression and its node on the rebuilt inputs
   */
  public static List<Expr> rewrite(List<Expr> roots, BiFunction<Expr, Node, Expr> rule) {
    Map<Expr, Expr> rebuilt = new HashMap<>();
    for (Expr expr : order(roots)) {
      Node node = expr.node();
      rebuilt.put(
          expr,
          node.op() == Op.INPUT
              ? expr
              : rule.apply(
                  expr, node.withInputs(node.inputs().stream().map(rebuilt::get).toList())));
    }
    return roots.stream().map(rebuilt::get).toList();
  }

  /** The value for a key that the caller knows to be present. */
  public static <K, V> V at(Map<K, V> map, K key) {
    return Objects.requireNonNull(map.get(key));
  }
}
