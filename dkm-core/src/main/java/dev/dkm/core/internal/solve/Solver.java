package dev.dkm.core.internal.solve;

import dev.dkm.api.internal.Values;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Leaf;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.output.SolvedOutput;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.Feed;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.SymmetricBlocks;
import dev.dkm.engine.Workers;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.engine.linalg.Factoriser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finishes a full-rank model whose kernel has been learned: solves for its output on the training
 * rows, and stores them.
 */
public final class Solver {
  /** The input layer's setting for the most rows that a model keeps. */
  public static final String ROWS = "rows";

  public static final int MOST_ROWS = 50_000;

  /** With more rows than one solve takes, they are split into regions. */
  private static final int ONE_SOLVE = 6000;

  /** The most values that a model of several regions keeps, before they overlap. */
  private static final int MOST_VALUES = 1 << 23;

  /** The rows that give the variance. It errs on the wide side, which calibration corrects. */
  private static final int ANCHORS = 512;

  /** The rows that settle the variance of a classifier's prior. */
  private static final int TRIAL_ROWS = 1536;

  private static final String OUTPUT = "output/";
  private static final String LOG_VARIANCE = OUTPUT + "logVariance";

  private final RowKernel kernel;
  private final Workers workers;
  private final Factoriser factoriser;
  private final Map<String, Matrix> weights;
  private final Likelihood likelihood;

  public Solver(
      Registry registry,
      Architecture architecture,
      Map<String, Matrix> learned,
      Workers workers,
      Factoriser factoriser) {
    this.kernel = new RowKernel(registry, architecture, learned);
    this.workers = workers;
    this.factoriser = factoriser;
    this.weights = new TreeMap<>(learned);
    this.likelihood = architecture.create(registry, Likelihood.class, architecture.likelihood());
  }

  /** The memory that solving on so many rows takes. */
  public static double bytes(int rows) {
    return 1.3 * SymmetricBlocks.bytes(rows > ONE_SOLVE ? Regions.SIZE : rows);
  }

  /** What several finished models have learned, on average, without what was solved for. */
  public static Map<String, Matrix> average(List<Map<String, Matrix>> models) {
    Map<String, Matrix> average = new TreeMap<>();
    models
        .get(0)
        .forEach(
            (name, first) -> {
              if (!Regions.owns(name)
                  && !name.equals(RowKernel.ROWS)
                  && !name.matches(
                      OUTPUT
                          + "("
                          + SolvedOutput.COEFFICIENTS
                          + "|"
                          + SolvedOutput.ROOT
                          + "|targets|knownNoise|side\\.).*")) {
                average.put(
                    name,
                    Matrix.of(
                        first.rows(),
                        first.columns(),
                        (i, j) ->
                            models.stream()
                                .mapToDouble(model -> Graphs.at(model, name).get(i, j))
                                .average()
                                .orElseThrow()));
              }
            });
    return average;
  }

  /** All the weights of the finished model. */
  public Map<String, Matrix> solve(Feed all, long seed) {
    Architecture architecture = kernel.architecture();
    int most =
        Math.min(
            Values.integer(
                architecture.input().settings().getOrDefault(ROWS, MOST_ROWS),
                2,
                Integer.MAX_VALUE),
            Math.max(ONE_SOLVE, MOST_VALUES / architecture.features().size()));
    Feed rows =
        new Rounded(
            all.select(
                IntStream.of(KeyedRandom.of(seed, "solve").permutation(all.size()))
                    .limit(most)
                    .toArray()));
    if (!likelihood.isConjugate() && !weights.containsKey(LOG_VARIANCE)) {
      Feed trial = RowKernel.range(rows, 0, TRIAL_ROWS);
      weights.put(
          LOG_VARIANCE,
          Matrix.filled(
              1,
              1,
              Math.log(classifier(trial).bestVariance(column(trial, output -> output.weight(0))))));
    }
    if (rows.size() <= ONE_SOLVE) {
      weights.putAll(solve(rows, ANCHORS));
    } else {
      Regions.split(kernel, rows, region -> solve(region, ANCHORS / 2), weights, workers);
    }
    return weights;
  }

  private Map<String, Matrix> solve(Feed rows, int anchors) {
    Map<String, Matrix> solved = new HashMap<>(Map.of(RowKernel.ROWS, kernel.features(rows)));
    int outputs = kernel.architecture().outputs();
    List<String> kept = Output.kept(kernel.architecture());
    for (int i = 0; i < kept.size(); i++) {
      solved.put(
          OUTPUT + kept.get(i),
          Weights.matrix(
              i == 0
                  ? Leaf.Data.TARGETS.expr(Shape.row(outputs))
                  : new Leaf.Side(i - 1).expr(Shape.row(1)),
              rows));
    }
    if (likelihood.isConjugate()) {
      IntStream.range(0, outputs)
          .forEach(target -> regress(rows, target, Math.min(anchors, rows.size()), solved));
      return solved;
    }
    double[] a =
        classifier(rows)
            .fit(
                column(rows, output -> output.weight(0)),
                Math.exp(Graphs.at(weights, LOG_VARIANCE).get(0, 0)));
    solved.put(
        OUTPUT + SolvedOutput.COEFFICIENTS + 0,
        likelihood instanceof ClassLikelihood
            ? Weights.matrix(Shape.shared(rows.size(), outputs), a, 0)
            : Matrix.of(rows.size(), 1, (i, j) -> a[2 * i + 1] - a[2 * i]));
    return solved;
  }

  private void regress(Feed rows, int target, int anchors, Map<String, Matrix> solved) {
    double[] s = column(rows, output -> output.sharpness(target));
    double[] y = column(rows, output -> output.values(target).times(output.sharpness(target)));
    SymmetricBlocks k = kernel.matrix(rows, workers);
    double[] x = k.solve(s, y, factoriser);
    solved.put(
        OUTPUT + SolvedOutput.COEFFICIENTS + target, Matrix.of(x.length, 1, (i, j) -> x[i] * s[i]));
    double[] inverse = k.leadingInverse(anchors, factoriser);
    solved.put(
        OUTPUT + SolvedOutput.ROOT + target,
        Matrix.of(anchors, anchors, (i, j) -> j > i ? 0 : inverse[i * anchors + j] * s[j]));
  }

  private KernelLogistic classifier(Feed rows) {
    int classes = kernel.architecture().outputs();
    return new KernelLogistic(
        kernel.matrix(rows, workers),
        Weights.matrix(Leaf.Data.TARGETS.expr(Shape.row(classes)), rows).toArray(),
        classes);
  }

  private double[] column(Feed rows, Function<SolvedOutput, Expr> value) {
    return kernel
        .evaluate(
            kernel.features(RowKernel.range(rows, 0, 2)),
            output -> List.of(value.apply(output)),
            rows,
            workers)
        .get(0);
  }

  /**
   * Features in float32, which halves the model's file. The solve must see the very values that are
   * kept.
   */
  private record Rounded(Feed feed) implements Feed {
    @Override
    public int size() {
      return feed.size();
    }

    @Override
    public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
      feed.fill(leaf, example, values, scratch);
      for (int j = 0; Leaf.of(leaf) == Leaf.Data.FEATURES && j < leaf.columns(); j++) {
        values[j] = (float) values[j];
      }
    }
  }
}
