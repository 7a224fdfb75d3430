package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Walks and rewrites expression graphs. */
public final class Graphs {
  private Graphs() {}

  /** Everything that the roots depend on, inputs first. */
  public static List<Expr> order(Collection<Expr> roots) {
    return order(roots, expr -> false);
  }

  /** The same, without looking behind the expressions at a boundary. */
  public static List<Expr> order(Collection<Expr> roots, Predicate<Expr> boundary) {
    // Loops, since this runs before the JIT has compiled anything.
    Set<Expr> seen = new HashSet<>(roots);
    List<Expr> all = new ArrayList<>(seen);
    for (int next = 0; next < all.size(); next++) {
      if (!boundary.test(all.get(next))) {
        for (Expr input : all.get(next).node().inputs()) {
          if (seen.add(input)) {
            all.add(input);
          }
        }
      }
    }
    all.sort((a, b) -> Long.compare(a.serial(), b.serial()));
    return all;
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
      List<Expr> inputs = new ArrayList<>(node.inputs());
      inputs.replaceAll(input -> at(rebuilt, input));
      rebuilt.put(expr, node.op() == Op.INPUT ? expr : rule.apply(expr, node.withInputs(inputs)));
    }
    return roots.stream().map(rebuilt::get).toList();
  }

  /** How often each expression is read, or is a root. */
  static Map<Expr, Integer> uses(List<Expr> roots) {
    Map<Expr, Integer> uses = new HashMap<>();
    Stream.concat(
            roots.stream(), order(roots).stream().flatMap(expr -> expr.node().inputs().stream()))
        .forEach(input -> uses.merge(input, 1, Integer::sum));
    return uses;
  }

  /** The value for a key that the caller knows to be present. */
  public static <K, V> V at(Map<K, V> map, K key) {
    return Objects.requireNonNull(map.get(key));
  }

  /** The expression that owns a value's entries: a reshaped shared matrix is the same array. */
  public static Expr owner(Expr expr) {
    return expr.node().op() == Op.RESHAPE && expr.shape().isShared()
        ? owner(expr.node().input(0))
        : expr;
  }

  /** Some variables, and whatever in a formula depends on them. */
  public static Set<Expr> dependents(Expr formula, List<Expr> variables) {
    Set<Expr> varying = new HashSet<>(variables);
    order(List.of(formula)).stream()
        .filter(expr -> expr.node().inputs().stream().anyMatch(varying::contains))
        .forEachOrdered(varying::add);
    return varying;
  }
}
