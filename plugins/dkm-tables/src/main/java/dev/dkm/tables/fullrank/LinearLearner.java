package dev.dkm.tables.fullrank;

import com.google.common.collect.Maps;
import dev.dkm.api.Option;
import dev.dkm.api.Task;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.HeldRows;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.tables.column.Rounded;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A GP with a {@link LinearKernel}. Words often add up in a label's odds, which a kernel that is
 * learned on small batches misses. And it learns from all rows at once, however many there are.
 */
final class LinearLearner implements Learner {
  static final String ID = "linear";
  private static final String COEFFICIENTS = "coefficients";
  private static final String NOISE = "noise";
  private static final String TARGETS = "targets";
  private static final String SIDES = "sides";
  private static final int FEWEST_ROWS = 100;
  private static final int MOST_ROWS = 200_000;
  private static final int MOST_STEPS = 60;

  /** One row in so many judges the prior's variance. */
  private static final int HELD_OUT = 3;

  @Override
  public List<Offer> offer(Problem problem) {
    List<InputColumn> columns = problem.schema().columns();
    if (problem.purpose() == Problem.Purpose.NOISE
        || columns.stream().allMatch(column -> column.bags().isEmpty())
        || !problem.create(Likelihood.class, problem.likelihood()).isUsualFor(problem.schema())) {
      return List.of();
    }
    boolean wanted =
        problem.rows().size() >= FEWEST_ROWS
            && columns.stream().anyMatch(column -> column.bags().size() > 1)
            && WrittenKernels.in(problem.options()).isEmpty()
            && !problem.options().hasAny(Option.INDUCING, Option.TIME_COLUMN, Option.NOISE_COLUMN);
    return List.of(
        Offer.of(Candidate.of(Spec.of(ID)), wanted ? Offer.WORTH_TRYING : Offer.IF_NAMED));
  }

  @Override
  public Map<String, Matrix> fit(LearnerContext context, Job job) {
    return fit(context.schema(), job.rows(), job.seed(), job.start().weights());
  }

  /** It keeps the variance that the first fold found. */
  @Override
  public List<Refit> refit(LearnerContext context, List<Map<String, Matrix>> folds) {
    return List.of(new Refit(context.candidate(), Maps.filterKeys(folds.get(0), NOISE::equals)));
  }

  @Override
  public Optional<Map<String, Matrix>> update(
      LearnerContext context, Map<String, Matrix> weights, Rows added, Optional<Rows> all) {
    return Optional.of(all.map(rows -> fit(context.schema(), rows, 0, weights)).orElse(weights));
  }

  @Override
  public Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    Matrix a = Objects.requireNonNull(weights.get(COEFFICIENTS));
    Matrix features = Objects.requireNonNull(weights.get(Network.ROWS));
    Function<Rows, Matrix> latent =
        new LinearKernel(context.schema().columns(), features).weighted(a.toArray(), a.columns());
    double[] noise = Objects.requireNonNull(weights.get(NOISE)).row(0);
    return new Predictor() {
      @Override
      public Marginals predict(Rows rows) {
        Matrix f = latent.apply(rows);
        return context.schema().task() == Task.REGRESSION
            ? Marginals.gaussian(f, Matrix.filled(f.rows(), f.columns(), 0), noise)
            : Marginals.ofClasses(
                Matrix.of(
                    IntStream.range(0, f.rows())
                        .mapToObj(row -> Densities.softmax(f.row(row)))
                        .toArray(double[][]::new)));
      }

      @Override
      public Optional<HeldRows> heldRows() {
        Matrix sides = Objects.requireNonNull(weights.get(SIDES));
        return Optional.of(
            new HeldRows(
                features,
                Objects.requireNonNull(weights.get(TARGETS)),
                IntStream.range(0, sides.rows())
                    .mapToObj(side -> Matrix.of(sides.columns(), 1, sides.row(side)))
                    .toList(),
                2e-7));
      }
    };
  }

  private static Map<String, Matrix> fit(
      Schema schema, Rows all, long seed, Map<String, Matrix> start) {
    Rows rows =
        new Rounded(
            all.select(
                IntStream.of(KeyedRandom.of(seed, ID).permutation(all.size()))
                    .limit(MOST_ROWS)
                    .toArray()));
    Matrix features = rows.features();
    double[][] targets = new double[rows.size()][schema.outputs()];
    IntStream.range(0, rows.size()).forEach(row -> rows.targets(row, targets[row]));
    Map<String, Matrix> weights =
        new HashMap<>(solved(schema, rows, new LinearKernel(rows.columns(), features), start));
    weights.putAll(
        Map.of(
            Network.ROWS,
            features,
            TARGETS,
            Matrix.of(targets),
            SIDES,
            Matrix.of(schema.sides().size(), rows.size(), (side, row) -> rows.side(row, side))));
    return weights;
  }

  /**
   * The weight {@link #NOISE} has each target's noise, and then its prior's variance over that
   * noise.
   */
  private static Map<String, Matrix> solved(
      Schema schema, Rows rows, LinearKernel kernel, Map<String, Matrix> start) {
    int outputs = schema.outputs();
    Optional<Matrix> known = Optional.ofNullable(start.get(NOISE));
    if (schema.task() == Task.CLASSIFICATION) {
      double[] weights = IntStream.range(0, rows.size()).mapToDouble(rows::weight).toArray();
      KernelLogistic classifier =
          new KernelLogistic(
              kernel::times, LearnedKernel.indicators(rows, outputs).toArray(), outputs);
      Matrix found =
          known.orElseGet(
              () -> Matrix.of(2, 1, new double[] {1, classifier.bestVariance(weights)}));
      return Map.of(
          NOISE,
          found,
          COEFFICIENTS,
          Matrix.of(rows.size(), outputs, classifier.fit(weights, found.get(1, 0))));
    }
    Matrix found =
        known.orElseGet(
            () -> {
              List<double[]> each =
                  IntStream.range(0, outputs)
                      .mapToObj(target -> best(kernel, rows, target))
                      .toList();
              return Matrix.of(2, outputs, (i, j) -> each.get(j)[i]);
            });
    List<double[]> a =
        IntStream.range(0, outputs)
            .mapToObj(target -> solve(kernel, rows, target, row -> found.get(1, target)))
            .toList();
    return Map.of(
        NOISE, found, COEFFICIENTS, Matrix.of(rows.size(), outputs, (i, j) -> a.get(j)[i]));
  }

  /** The least mean squared error on some held-out rows, and the variance that gives it. */
  private static double[] best(LinearKernel kernel, Rows rows, int target) {
    double[] best = {Double.POSITIVE_INFINITY, 0};
    for (double variance : new double[] {0.02, 0.08, 0.3, 1.2, 5, 20}) {
      double[] f =
          kernel.times(solve(kernel, rows, target, row -> row % HELD_OUT == 0 ? 0 : variance), 1);
      double error =
          1e-8
              + IntStream.range(0, f.length)
                  .filter(row -> row % HELD_OUT == 0)
                  .mapToDouble(row -> Math.pow(f[row] - rows.target(row, target), 2))
                  .filter(Double::isFinite)
                  .average()
                  .orElse(1);
      if (error >= best[0]) {
        break;
      }
      best = new double[] {error, variance};
    }
    return best;
  }

  /** {@code S x}, where conjugate gradients solve {@code (I + S K S) x = S y}. */
  private static double[] solve(
      LinearKernel kernel, Rows rows, int target, IntToDoubleFunction variance) {
    int n = rows.size();
    double[] s =
        IntStream.range(0, n)
            .mapToDouble(
                row ->
                    Double.isNaN(rows.target(row, target))
                        ? 0
                        : Math.sqrt(rows.weight(row) * variance.applyAsDouble(row)))
            .toArray();
    double[] rest =
        IntStream.range(0, n)
            .mapToDouble(row -> s[row] == 0 ? 0 : s[row] * rows.target(row, target))
            .toArray();
    double[] a = new double[n];
    double[] direction = rest.clone();
    double norm = KernelLogistic.dot(rest, rest);
    double enough = 1e-5 * norm;
    for (int step = 0; step < MOST_STEPS && norm > enough; step++) {
      double[] moved =
          kernel.times(
              IntStream.range(0, n).mapToDouble(row -> s[row] * direction[row]).toArray(), 1);
      Arrays.setAll(moved, row -> direction[row] + s[row] * moved[row]);
      double length = norm / KernelLogistic.dot(direction, moved);
      Arrays.setAll(a, row -> a[row] + length * s[row] * direction[row]);
      Arrays.setAll(rest, row -> rest[row] - length * moved[row]);
      double next = KernelLogistic.dot(rest, rest);
      double keep = next / norm;
      Arrays.setAll(direction, row -> rest[row] + keep * direction[row]);
      norm = next;
    }
    return a;
  }
}
