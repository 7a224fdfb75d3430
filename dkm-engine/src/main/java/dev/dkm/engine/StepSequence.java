package dev.dkm.engine;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.internal.compute.Compute;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The steps that compute some results from given values, with buffers reused once they are dead.
 */
final class StepSequence<A> {
  /** Makes the step for an operation that is not a loop. */
  @FunctionalInterface
  interface Operations<A> {
    Step<A> step(Node node, int[] in, int out);
  }

  final List<Step<A>> steps = new ArrayList<>();
  final List<Expr> given;

  private final Compute<A> compute;
  private final int examples;
  private final Map<Expr, Integer> slots = new HashMap<>();
  private final List<Expr> owners = new ArrayList<>();
  private final List<Integer> free = new ArrayList<>();

  /**
   * A given value and a result each have a buffer of their own, except that a sum over the examples
   * goes to {@link Frame#totals} as soon as it is made, and frees its buffer.
   */
  StepSequence(
      Compute<A> compute,
      List<Expr> results,
      Predicate<Expr> isGiven,
      int examples,
      Workers workers,
      Operations<A> operations) {
    this.compute = compute;
    this.examples = examples;
    List<Expr> all = Graphs.order(results, isGiven);
    given = all.stream().filter(isGiven).toList();
    Predicate<Expr> isSum =
        expr -> examples > 0 && expr.shape().isShared() && results.contains(expr);
    Stream.concat(given.stream(), results.stream().filter(isSum.negate()))
        .distinct()
        .forEach(this::addSlot);
    int kept = owners.size();
    List<Fusion.Unit> units = Fusion.of(all.stream().filter(isGiven.negate()).toList(), results);
    Map<Expr, Fusion.Unit> lastUse = new HashMap<>();
    Function<Expr, Expr> holder =
        expr -> {
          Expr found = expr;
          while (!Graphs.owner(found).equals(found)
              && !isGiven.test(found)
              && !results.contains(found)) {
            found = found.node().input(0);
          }
          return found;
        };
    units.forEach(unit -> unit.reads().forEach(read -> lastUse.put(holder.apply(read), unit)));
    for (Fusion.Unit unit : units) {
      Expr first = unit.body().get(0);
      if (!holder.apply(first).equals(first)) {
        slots.put(first, slot(holder.apply(first)));
        continue;
      }
      boolean stacks = first.node().op() == Op.STACK;
      List<Expr> writes = stacks ? List.of() : unit.writes();
      writes.stream().filter(write -> !slots.containsKey(write)).forEach(this::takeSlot);
      steps.add(
          stacks
              ? stack(first, results.indexOf(first))
              : Fusion.isLoop(first)
                  ? new LoopCompiler<>(compute, unit, this::slot).compile(workers)
                  : operations.step(
                      first.node(),
                      first.node().inputs().stream().mapToInt(this::slot).toArray(),
                      slot(first)));
      unit.reads().stream()
          .map(holder)
          .distinct()
          .filter(read -> slot(read) >= kept && unit.equals(lastUse.get(read)))
          .forEach(read -> free.add(0, slot(read)));
      writes.stream().filter(isSum).forEach(sum -> deliver(sum, results.indexOf(sum)));
    }
  }

  int slot(Expr expr) {
    return Graphs.at(slots, expr);
  }

  /** New buffers, except where {@code bound} has one for a given value or a result. */
  Frame<A> newFrame(Map<Expr, A> bound) {
    if (bytes() > Runtime.getRuntime().maxMemory()) {
      throw new InputException(
          "One thread's share of this model needs %.1f GB and Java has %.1f GB; use a smaller"
              + " --image-size, --scale or --inducing.",
          bytes() / 1e9, Runtime.getRuntime().maxMemory() / 1e9);
    }
    return new Frame<>(
        compute,
        new ArrayList<>(
            owners.stream()
                .map(
                    owner ->
                        bound.containsKey(owner)
                            ? bound.get(owner)
                            : compute.allocate(Math.toIntExact(size(owner))))
                .toList()));
  }

  /** The memory of one frame. */
  long bytes() {
    return owners.stream().mapToLong(this::size).sum() * compute.bytes();
  }

  private Step<A> stack(Expr stack, int index) {
    int slot = slot(stack.node().input(0));
    return frame -> Objects.requireNonNull(frame.totals).stack(index, stack.columns(), frame, slot);
  }

  private void deliver(Expr sum, int index) {
    int slot = slot(sum);
    int size = sum.shape().size();
    steps.add(frame -> Objects.requireNonNull(frame.totals).add(index, size, frame, slot));
    free.add(0, slot);
  }

  private long size(Expr expr) {
    return (long) Frame.rows(expr.shape(), examples) * expr.columns();
  }

  private void addSlot(Expr expr) {
    slots.put(expr, owners.size());
    owners.add(expr);
  }

  /** Prefers the buffer that died last, which is likeliest to be in the cache. */
  private void takeSlot(Expr expr) {
    Optional<Integer> best =
        free.stream()
            .filter(
                slot ->
                    size(owners.get(slot)) >= size(expr)
                        && size(owners.get(slot)) / 4 <= size(expr))
            .min(Comparator.comparingLong(slot -> size(owners.get(slot))));
    best.ifPresentOrElse(
        slot -> {
          free.remove(slot);
          slots.put(expr, slot);
        },
        () -> addSlot(expr));
  }
}
