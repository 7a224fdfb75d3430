package dev.dkm.engine.graph;

import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The values in a graph of which each column depends on at most one column of a leaf. */
public final class Separable {
  /** Stands for no column of the leaf. */
  public static final int NONE = -1;

  private Separable() {}

  /** For each such value, the leaf's column behind each of its own. */
  public static Map<Expr, int[]> in(List<Expr> roots, Predicate<Expr> isLeaf) {
    Map<Expr, int[]> all = new HashMap<>();
    for (Expr expr : Graphs.order(roots)) {
      Node node = expr.node();
      List<Expr> data = node.inputs().stream().filter(input -> !input.shape().isShared()).toList();
      if (isLeaf.test(expr) && expr.shape().size() == expr.columns()) {
        all.put(expr, IntStream.range(0, expr.columns()).toArray());
      } else if (!data.isEmpty() && all.keySet().containsAll(data)) {
        owners(node, data.stream().map(input -> Graphs.at(all, input)).toList())
            .ifPresent(owners -> all.put(expr, owners));
      }
    }
    return all;
  }

  private static Optional<int[]> owners(Node node, List<int[]> inputs) {
    int[] first = inputs.get(0);
    if (node.op() == Op.GATHER) {
      return Optional.of(node.columns().stream().mapToInt(j -> first[j]).toArray());
    }
    if (node.op() != Op.SCATTER) {
      return Optional.of(first)
          .filter(
              same ->
                  node.op().isEntrywise()
                      && first.length == node.shape().columns()
                      && inputs.stream().allMatch(other -> Arrays.equals(other, first)));
    }
    List<Integer> places = node.columns();
    int[] owners = new int[node.shape().columns()];
    Arrays.fill(owners, NONE);
    IntStream.range(0, first.length).forEach(j -> owners[places.get(j)] = first[j]);
    return Optional.of(owners)
        .filter(
            found ->
                IntStream.range(0, first.length).allMatch(j -> found[places.get(j)] == first[j]));
  }
}
