package dev.dkm.engine;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.engine.graph.AffineMaps;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.graph.Simplifier;
import dev.dkm.engine.graph.Strips;
import dev.dkm.engine.internal.compute.Computes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A compiled graph with shared results. Shared work and streaming passes alternate: whatever needs
 * a sum over data waits for the pass that makes it. A minibatch gradient is thus prepare, stream
 * and finish, and the collapsed bound streams twice. For one caller at a time.
 */
public final class Program {
  /** Runs a pass somewhere: on local threads, or on a cluster. */
  @FunctionalInterface
  public interface Streamer {
    /** Adds the pass's sums over a batch to the totals, given the values of its inputs. */
    void stream(int index, Pass<?> pass, List<double[]> inputs, List<double[]> totals);
  }

  private final List<Expr> results;
  private final Backend backend;
  private final Map<Expr, Integer> stages = new HashMap<>();
  private final Map<Expr, double[]> values = new HashMap<>();
  private final List<StepSequence<double[]>> phases = new ArrayList<>();
  private final List<Frame<double[]>> frames = new ArrayList<>();
  private final List<Pass<?>> passes = new ArrayList<>();
  private final List<Expr> kept;

  public Program(List<Expr> roots, Backend backend) {
    this.results = Simplifier.lower(roots).stream().map(Graphs::owner).toList();
    this.backend = backend;
    List<Expr> order = Graphs.order(results);
    Set<Expr> crossing = new HashSet<>(results);
    for (Expr expr : order) {
      int stage =
          expr.node().inputs().stream().mapToInt(this::stage).max().orElse(0)
              + (isDataSum(expr) ? 1 : 0);
      stages.put(expr, stage);
      expr.node().inputs().stream()
          .filter(input -> !expr.shape().isShared() || stage(input) < stage)
          .forEach(input -> crossing.add(expr.shape().isShared() ? Graphs.owner(input) : input));
    }
    kept =
        order.stream()
            .filter(
                expr ->
                    expr.shape().isShared()
                        && (crossing.contains(expr) || isLeaf(expr) || isDataSum(expr)))
            .toList();
    SharedSteps shared = new SharedSteps(backend);
    for (int s = 0; s <= Collections.max(stages.values()); s++) {
      int stage = s;
      if (stage > 0) {
        List<Expr> sums =
            kept.stream().filter(expr -> isDataSum(expr) && stage(expr) == stage).toList();
        passes.add(
            new Pass<>(
                backend.precision().compute(),
                sums,
                expr -> isLeaf(expr) || (expr.shape().isShared() && stage(expr) < stage),
                backend));
      }
      Predicate<Expr> isGiven =
          expr ->
              isLeaf(expr) || isDataSum(expr) || (stage(expr) < stage && crossing.contains(expr));
      phases.add(
          new StepSequence<>(
              Computes.float64(),
              kept.stream().filter(isGiven.negate()).filter(expr -> stage(expr) == stage).toList(),
              isGiven,
              0,
              backend.workers(),
              shared));
    }
  }

  /**
   * Computes everything shared that some data results need, once, and returns the pass that makes
   * them.
   *
   * @param leaves writes the value of a shared leaf
   */
  public static Pass<?> prepare(
      List<Expr> dataRoots, Backend backend, BiConsumer<Expr, double[]> leaves) {
    return preparing(dataRoots, backend, leaves).get();
  }

  /** The same pass each time, with what the leaves then hold. */
  public static Supplier<Pass<?>> preparing(
      List<Expr> dataRoots, Backend backend, BiConsumer<Expr, double[]> leaves) {
    List<Expr> roots =
        Simplifier.lower(
            Strips.split(
                Simplifier.lower(Simplifier.fold(AffineMaps.join(Simplifier.fold(dataRoots))))));
    Pass<?> pass =
        new Pass<>(
            backend.precision().compute(),
            roots,
            expr -> isLeaf(expr) || expr.shape().isShared(),
            backend);
    if (Graphs.order(roots).stream()
        .anyMatch(expr -> isDataSum(expr) || expr.shape().kind() == Shape.Kind.GROUP)) {
      throw new InputException(
          "A layer sums over the batch when predicting, so one row's answer would depend on others;"
              + " use LayerContext.frozen.");
    }
    Program shared = pass.inputs().isEmpty() ? null : new Program(pass.inputs(), backend);
    return () -> {
      pass.load(shared == null ? List.of() : shared.run(leaves, Feed.EMPTY), backend.workers());
      return pass;
    };
  }

  /** A leaf whose value the caller supplies, and tells from other leaves by its key. */
  public static Expr input(Object key, Shape shape) {
    return Node.with(Op.INPUT, shape, key);
  }

  /** The passes, in the order of a {@link Streamer}'s index. */
  public List<Pass<?>> passes() {
    return passes;
  }

  /** Streams on this machine's threads. */
  public static Streamer local(Feed feed, Workers workers) {
    return (index, pass, inputs, totals) -> {
      pass.load(inputs, workers);
      pass.sum(feed, workers, totals);
    };
  }

  /** Runs on this machine's threads. */
  public List<double[]> run(BiConsumer<Expr, double[]> leaves, Feed feed) {
    return run(leaves, local(feed, backend.workers()));
  }

  /**
   * Returns each result in an array with some slack, which the next run overwrites.
   *
   * @param leaves writes the value of a shared leaf, into the same array on every run
   */
  public List<double[]> run(BiConsumer<Expr, double[]> leaves, Streamer streamer) {
    if (frames.isEmpty()) {
      allocate();
    }
    for (Expr expr : kept) {
      if (expr.node().op() == Op.INPUT) {
        leaves.accept(expr, Graphs.at(values, expr));
      }
    }
    for (int stage = 0; stage < phases.size(); stage++) {
      if (stage > 0) {
        Pass<?> pass = passes.get(stage - 1);
        List<double[]> totals = valuesOf(pass.results());
        totals.forEach(total -> Arrays.fill(total, 0));
        streamer.stream(stage - 1, pass, valuesOf(pass.inputs()), totals);
      }
      for (Step<double[]> step : phases.get(stage).steps) {
        step.run(frames.get(stage));
      }
    }
    return valuesOf(results);
  }

  private void allocate() {
    for (Expr expr : kept) {
      double[] value = Computes.float64().allocate(expr.shape().size());
      if (expr.node().op() == Op.CONSTANT) {
        double[] fixed =
            expr.node().attribute() instanceof Matrix matrix
                ? matrix.toArray()
                : new double[] {(Double) expr.node().attribute()};
        System.arraycopy(fixed, 0, value, 0, fixed.length);
      }
      values.put(expr, value);
    }
    phases.forEach(phase -> frames.add(phase.newFrame(values)));
  }

  private List<double[]> valuesOf(List<Expr> exprs) {
    return exprs.stream().map(expr -> Graphs.at(values, expr)).toList();
  }

  private int stage(Expr expr) {
    return Graphs.at(stages, expr);
  }

  private static boolean isLeaf(Expr expr) {
    return expr.node().inputs().isEmpty();
  }

  private static boolean isDataSum(Expr expr) {
    return expr.shape().isShared()
        && expr.node().inputs().stream().anyMatch(input -> !input.shape().isShared());
  }
}
