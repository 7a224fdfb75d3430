package dev.dkm.engine;

import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.internal.compute.Functions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Orders a graph's work and gathers entrywise operations and their sums into loops.
 *
 * <p>It goes from the results backwards, so each value is made as late as possible. A cheap
 * operation on at most one stored matrix is never stored: each loop that needs it computes it
 * again.
 */
final class Fusion {
  private static final Set<Op> CHEAP =
      EnumSet.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.CLAMP, Op.BROADCAST);

  /** The JIT gives up inlining at about 60 calls, and a longer loop would keep its slow twin. */
  private static final int HEAVIEST = 62;

  /** What it takes to leave out of a sum the lanes past a row's end. */
  private static final int MASK_CALLS = 5;

  private static final int WIDEST_VECTOR = 16;

  /**
   * One operation, or one loop.
   *
   * @param body what it computes, in order
   * @param reads the stored values that it needs
   * @param writes the values that it stores
   */
  record Unit(List<Expr> body, List<Expr> reads, List<Expr> writes) {}

  private final Set<Expr> results;
  private final Set<Expr> recomputed = new HashSet<>();
  private final Map<Expr, Set<Expr>> reads = new HashMap<>();
  private final Map<Expr, Set<Expr>> readers = new HashMap<>();
  private final Map<Expr, Integer> waiting = new HashMap<>();
  private final TreeSet<Expr> ready =
      new TreeSet<>(Comparator.comparingLong(Expr::serial).reversed());

  private Fusion(List<Expr> work, Collection<Expr> results) {
    this.results = new HashSet<>(results);
    Set<Expr> stored = new HashSet<>(results);
    for (Expr expr : work) {
      expr.node().inputs().stream()
          .filter(input -> !isLoop(expr) || !loopShape(expr).equals(input.shape()))
          .forEach(stored::add);
    }
    for (Expr expr : work) {
      Set<Expr> sources = new LinkedHashSet<>();
      expr.node()
          .inputs()
          .forEach(
              input ->
                  sources.addAll(
                      recomputed.contains(input) ? Graphs.at(reads, input) : Set.of(input)));
      reads.put(expr, sources);
      if (!stored.contains(expr)
          && CHEAP.contains(expr.node().op())
          && !isNarrow(expr)
          && sources.stream().filter(source -> source.shape().equals(expr.shape())).count() <= 1) {
        recomputed.add(expr);
      } else {
        readers.put(expr, new HashSet<>());
        sources.stream()
            .filter(readers::containsKey)
            .forEach(source -> Graphs.at(readers, source).add(expr));
      }
    }
    readers.forEach(
        (expr, all) -> {
          waiting.put(expr, all.size());
          if (all.isEmpty()) {
            ready.add(expr);
          }
        });
  }

  /** The units that compute {@code work}, which is in order and has no leaves. */
  static List<Unit> of(List<Expr> work, Collection<Expr> results) {
    Fusion fusion = new Fusion(work, results);
    List<Unit> units = new ArrayList<>();
    while (!fusion.ready.isEmpty()) {
      units.add(fusion.next());
    }
    Collections.reverse(units);
    return units;
  }

  static boolean isLoop(Expr expr) {
    return expr.node().op().isEntrywise() || isSum(expr);
  }

  static boolean isSum(Expr expr) {
    return expr.node().op() == Op.SUM;
  }

  static Shape loopShape(Expr expr) {
    return isSum(expr) ? expr.node().input(0).shape() : expr.shape();
  }

  private static boolean isNarrow(Expr expr) {
    Shape shape = loopShape(expr);
    return shape.columns() == 1 || (shape.kind() != Shape.Kind.DATA && shape.height() == 1);
  }

  private Unit next() {
    // Narrow work goes first, so that it does not cut a wide loop in two.
    Expr last =
        ready.stream()
            .filter(expr -> isNarrow(expr) && !Graphs.at(readers, expr).isEmpty())
            .findFirst()
            .orElse(ready.first());
    Set<Expr> members = new HashSet<>();
    Map<Expr, Integer> touched = new HashMap<>();
    Set<Expr> sources = new LinkedHashSet<>();
    for (Optional<Expr> joining = Optional.of(last); joining.isPresent(); ) {
      Expr member = joining.get();
      ready.remove(member);
      members.add(member);
      touch(member, touched);
      for (Expr source : Graphs.at(reads, member)) {
        sources.add(source);
        if (waiting.containsKey(source) && waiting.merge(source, -1, Integer::sum) == 0) {
          ready.add(source);
        }
      }
      joining =
          ready.stream()
              .filter(
                  expr ->
                      isLoop(last)
                          && joins(expr, loopShape(last), sources)
                          && weight(expr, touched) <= HEAVIEST)
              .findFirst();
    }
    List<Expr> body = body(members);
    sources.removeAll(members);
    return new Unit(
        body,
        List.copyOf(sources),
        body.stream()
            .filter(
                expr ->
                    members.contains(expr)
                        && (results.contains(expr)
                            || !members.containsAll(Graphs.at(readers, expr))))
            .toList());
  }

  private List<Expr> body(Set<Expr> members) {
    Predicate<Expr> inside = expr -> members.contains(expr) || recomputed.contains(expr);
    return Graphs.order(members, inside.negate()).stream().filter(inside).toList();
  }

  /** Adds what a member reads or computes again to a loop's vector operations. */
  private void touch(Expr member, Map<Expr, Integer> touched) {
    boolean masked = isSum(member) && member.node().input(0).columns() % WIDEST_VECTOR != 0;
    touched.put(member, Functions.weight(member.node().op()) + 1 + (masked ? MASK_CALLS : 0));
    for (Expr input : member.node().inputs()) {
      if (recomputed.contains(input)) {
        touch(input, touched);
      } else {
        touched.putIfAbsent(input, 1);
      }
    }
  }

  /** About how many vector operations a loop would take with one more member. */
  private int weight(Expr another, Map<Expr, Integer> touched) {
    Map<Expr, Integer> all = new HashMap<>(touched);
    touch(another, all);
    int weight = 0;
    for (int each : all.values()) {
      weight += each;
    }
    return weight;
  }

  private boolean joins(Expr expr, Shape shape, Set<Expr> sources) {
    if (!isLoop(expr) || !loopShape(expr).equals(shape)) {
      return false;
    }
    if (sources.contains(expr)) {
      return !isSum(expr);
    }
    return Graphs.at(reads, expr).stream()
        .anyMatch(source -> source.shape().equals(shape) && sources.contains(source));
  }
}
