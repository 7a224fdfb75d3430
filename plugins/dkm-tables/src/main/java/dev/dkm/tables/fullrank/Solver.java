package dev.dkm.tables.fullrank;

import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.learner.KernelMatrix;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.tables.column.Rounded;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finishes a full-rank model whose kernel has been learned: solves for its output on the training
 * rows, and stores them.
 */
final class Solver {
  /** The input layer's setting for the most rows that a model keeps. */
  static final String ROWS = "rows";

  static final int MOST_ROWS = 50_000;

  /** The input layer's setting that allows float32. */
  static final String FLOAT32 = "float32";

  /** With fewer rows, compiling float32's loops takes longer than they save. */
  static final int FEWEST_ROUNDED = 1500;

  /**
   * The least noise variance that hides the rounding of a solve, and the share of it by which a
   * kernel's entry may be off.
   */
  private static final double LEAST_NOISE = 1e-3;

  private static final double ROUNDING = 0.1;

  /** What stands for that variance among classes. */
  private static final double CLASS_NOISE = 0.1;

  /** With more rows than one solve takes, they are split into regions. */
  static final int ONE_SOLVE = 6000;

  /** The most values that a model of several regions keeps, before they overlap. */
  private static final int MOST_VALUES = 1 << 23;

  /** The rows that give the variance. It errs on the wide side, which calibration corrects. */
  private static final int ANCHORS = 512;

  /** The rows that settle the variance of a classifier's prior. */
  private static final int TRIAL_ROWS = 1536;

  private static final String LOG_VARIANCE = Network.OUTPUT + "logVariance";
  private static final Pattern SOLVED =
      Pattern.compile(
          Network.OUTPUT
              + "("
              + BatchEvidence.COEFFICIENTS
              + "|"
              + BatchEvidence.ROOT
              + "|float32|targets|knownNoise|side\\.).*");

  private final LearnerContext context;
  private final Map<String, Matrix> weights;
  private LearnedKernel kernel;
  private final Likelihood likelihood;

  Solver(LearnerContext context, Map<String, Matrix> learned) {
    this.context = context;
    this.kernel = new LearnedKernel(FullRankLearner.network(context), learned);
    this.weights = new TreeMap<>(learned);
    this.likelihood = context.create(Likelihood.class, context.likelihood());
  }

  /** The memory that solving on so many rows takes. */
  static double bytes(int rows) {
    return 1.3 * KernelMatrix.bytes(rows > ONE_SOLVE ? Regions.SIZE : rows);
  }

  /** What several finished models have learned, on average, without what was solved for. */
  static Map<String, Matrix> average(List<Map<String, Matrix>> models) {
    Map<String, Matrix> average = new TreeMap<>();
    models
        .get(0)
        .forEach(
            (name, first) -> {
              if (!Regions.owns(name)
                  && !name.equals(Network.ROWS)
                  && !SOLVED.matcher(name).matches()) {
                average.put(
                    name,
                    Matrix.of(
                        first.rows(),
                        first.columns(),
                        (i, j) ->
                            models.stream()
                                .mapToDouble(
                                    model -> Objects.requireNonNull(model.get(name)).get(i, j))
                                .average()
                                .orElseThrow()));
              }
            });
    return average;
  }

  /** All the weights of the finished model. */
  Map<String, Matrix> solve(Rows all, long seed) {
    Map<String, Object> settings = context.candidate().plan().orElseThrow().input().settings();
    double allowed = Double.parseDouble(settings.getOrDefault(ROWS, MOST_ROWS).toString());
    int most = Math.min((int) allowed, Math.max(ONE_SOLVE, MOST_VALUES / all.width()));
    Rows rows =
        new Rounded(
            all.select(
                IntStream.of(KeyedRandom.of(seed, "solve").permutation(all.size()))
                    .limit(most)
                    .toArray()));
    if (Boolean.parseBoolean(String.valueOf(settings.get(FLOAT32))) && hidesRounding(rows)) {
      kernel = kernel.rounded();
      weights.putAll(kernel.learned());
    }
    if (!likelihood.isConjugate() && !weights.containsKey(LOG_VARIANCE)) {
      Rows trial = rows.slice(0, TRIAL_ROWS);
      weights.put(
          LOG_VARIANCE,
          Matrix.filled(
              1,
              1,
              Math.log(
                  classifier(trial)
                      .bestVariance(kernel.column(trial, output -> output.weight(0))))));
    }
    if (rows.size() <= ONE_SOLVE) {
      weights.putAll(solveWhole(rows, ANCHORS));
    } else {
      Map<String, Matrix> start = Map.copyOf(weights);
      Regions.split(kernel, rows, regions -> context.fitParts(start, regions), weights);
    }
    return weights;
  }

  /** What one of the {@link Regions} adds to the weights. */
  Map<String, Matrix> solveRegion(Rows rows) {
    return solveWhole(rows, ANCHORS / 2);
  }

  /**
   * Whether float32 would move predictions by no more than a tenth of the noise, and that only
   * beside a training row.
   */
  private boolean hidesRounding(Rows rows) {
    if (rows.size() < FEWEST_ROUNDED) {
      return false;
    }
    double noise =
        !likelihood.isConjugate()
            ? CLASS_NOISE
            : Math.pow(
                IntStream.range(0, context.schema().outputs())
                    .mapToObj(
                        target ->
                            kernel.column(rows, output -> BatchEvidence.sharpness(output, target)))
                    .flatMapToDouble(Arrays::stream)
                    .max()
                    .orElseThrow(),
                -2);
    double error = kernel.roundingError(rows.slice(0, 64));
    return noise >= LEAST_NOISE && error <= ROUNDING * noise;
  }

  private Map<String, Matrix> solveWhole(Rows rows, int anchors) {
    Map<String, Matrix> solved = new HashMap<>(kernel.network().holding(rows));
    int outputs = context.schema().outputs();
    if (likelihood.isConjugate()) {
      IntStream.range(0, outputs)
          .forEach(target -> regress(rows, target, Math.min(anchors, rows.size()), solved));
      return solved;
    }
    double[] a =
        classifier(rows)
            .fit(
                kernel.column(rows, output -> output.weight(0)),
                Math.exp(Objects.requireNonNull(weights.get(LOG_VARIANCE)).get(0, 0)));
    solved.put(
        Network.OUTPUT + BatchEvidence.COEFFICIENTS + 0,
        likelihood instanceof ClassLikelihood
            ? Matrix.of(rows.size(), outputs, a)
            : Matrix.of(rows.size(), 1, (i, j) -> a[2 * i + 1] - a[2 * i]));
    return solved;
  }

  private void regress(Rows rows, int target, int anchors, Map<String, Matrix> solved) {
    double[] s = kernel.column(rows, output -> BatchEvidence.sharpness(output, target));
    double[] y =
        kernel.column(
            rows,
            output -> output.centredTarget(target).times(BatchEvidence.sharpness(output, target)));
    int group = context.schema().sides().indexOf(SideColumn.GROUP);
    KernelMatrix k = group < 0 ? kernel.matrix(rows) : kernel.withGroups(rows, group);
    double[] x = k.solve(s, y);
    solved.put(
        Network.OUTPUT + BatchEvidence.COEFFICIENTS + target,
        Matrix.of(x.length, 1, (i, j) -> x[i] * s[i]));
    double[] inverse = k.leadingInverse(anchors);
    solved.put(
        Network.OUTPUT + BatchEvidence.ROOT + target,
        Matrix.of(anchors, anchors, (i, j) -> j > i ? 0 : inverse[i * anchors + j] * s[j]));
  }

  private KernelLogistic classifier(Rows rows) {
    int classes = context.schema().outputs();
    return new KernelLogistic(
        kernel.matrix(rows)::times, LearnedKernel.indicators(rows, classes).toArray(), classes);
  }
}
