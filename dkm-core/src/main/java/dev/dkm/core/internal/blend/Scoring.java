package dev.dkm.core.internal.blend;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.dkm.api.Estimate;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.graph.Graphs;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Scores predictions against the labels that came with their data.
 *
 * @param weights how much each row counts
 */
public record Scoring(
    EnsemblePredictions predictions,
    Targets targets,
    List<Integer> rows,
    IntToDoubleFunction weights) {
  private static final int BINS = 15;

  /** Of every row. */
  public static Scoring of(
      EnsemblePredictions predictions, Targets targets, IntToDoubleFunction weights) {
    return new Scoring(
        predictions, targets, IntStream.range(0, predictions.rows()).boxed().toList(), weights);
  }

  /**
   * With those of each class or target; with {@code top}, also how often so many labels hold the
   * right one.
   */
  public Scores inFull(Optional<Integer> top, Optional<Predictions> baseline) {
    if (targets.task() == Task.REGRESSION) {
      return withTargets(baseline);
    }
    Map<String, Double> metrics = classification(predictions::probabilities, predictions::label);
    double[] actual = totals(this::actual);
    if (targets.outputs() == 2 && actual[0] * actual[1] > 0) {
      metrics.put("auc", auc());
    }
    top.ifPresent(
        count ->
            metrics.put(
                "topAccuracy",
                mean(
                    row ->
                        predictions.top(row, count).contains(targets.classes().get(actual(row)))
                            ? 1
                            : 0)));
    int[] chosen =
        IntStream.range(0, predictions.rows())
            .map(row -> targets.classes().indexOf(predictions.label(row)))
            .toArray();
    double[] said = totals(row -> chosen[row]);
    double[] right = totals(row -> chosen[row] == actual(row) ? chosen[row] : targets.outputs());
    Multiset<Integer> counts = HashMultiset.create(rows.stream().map(this::actual).toList());
    Map<String, Scores.OfClass> classes = new LinkedHashMap<>();
    IntStream.range(0, targets.outputs())
        .forEach(
            c ->
                classes.put(
                    targets.classes().get(c),
                    new Scores.OfClass(
                        counts.count(c),
                        right[c] == 0 ? 0 : right[c] / said[c],
                        right[c] == 0 ? 0 : right[c] / actual[c])));
    double[] shares =
        targets.usual().isEmpty()
            ? Arrays.stream(actual)
                .limit(targets.outputs())
                .map(total -> total / Arrays.stream(actual).sum())
                .toArray()
            : targets.usual().stream().mapToDouble(Scaling::mean).toArray();
    return new Scores(
        rows.size(),
        metrics,
        classes,
        Map.of(),
        classification(row -> shares, row -> targets.classes().get(Picks.largest(shares))));
  }

  /** With the score of always guessing the mean, or the commonest class. */
  public Scores besideGuessing() {
    if (targets.task() == Task.CLASSIFICATION) {
      Map<String, Double> metrics = classification(predictions::probabilities, predictions::label);
      double[] actual = totals(this::actual);
      metrics.put("baselineAccuracy", actual[Picks.largest(actual)] / Arrays.stream(actual).sum());
      return new Scores(rows.size(), metrics);
    }
    Map<String, Map<String, Double>> each =
        eachTarget((own, spread) -> own.put("baselineRmse", spread));
    Map<String, Double> metrics = pooled(each);
    metrics.put(
        "baselineRmse",
        each.values().stream()
                .mapToDouble(own -> Graphs.at(own, "baselineRmse"))
                .reduce(0, Math::hypot)
            / Math.sqrt(each.size()));
    return new Scores(
        rows.size(), metrics, Map.of(), targets.outputs() > 1 ? each : Map.of(), Map.of());
  }

  /**
   * R squared compares with the mean of the rows scored, and is averaged over the targets. It is
   * left out where they are constant.
   */
  private Scores withTargets(Optional<Predictions> baseline) {
    Map<String, Map<String, Double>> each =
        eachTarget(
            (own, spread) -> {
              if (spread > 0) {
                own.put("r2", 1 - Math.pow(Graphs.at(own, "rmse") / spread, 2));
              }
            });
    Map<String, Double> metrics = pooled(each);
    each.values().stream()
        .filter(own -> own.containsKey("r2"))
        .mapToDouble(own -> Graphs.at(own, "r2"))
        .average()
        .ifPresent(r2 -> metrics.put("r2", r2));
    List<Estimate> guesses = IntStream.range(0, targets.outputs()).mapToObj(this::guess).toList();
    return new Scores(
        rows.size(),
        metrics,
        Map.of(),
        each,
        regression(
            (row, target) ->
                baseline.map(rule -> rule.estimate(row, target)).orElse(guesses.get(target)),
            IntStream.range(0, targets.outputs()).toArray()));
  }

  private Estimate guess(int target) {
    Scaling usual =
        !targets.usual().isEmpty()
            ? targets.usual().get(target)
            : targets.log() || targets.counts()
                ? filled(target).seen(target)
                : targets.scalings().get(target);
    return new Mixture(
        List.of(new NormalOrStudent(0, 1, 0, 0)),
        usual.sd() > 0 ? usual : new Scaling(usual.mean(), targets.scalings().get(target).sd()),
        false,
        ScalarLikelihood.Support.REAL,
        Mixture.ANY);
  }

  private Map<String, Double> pooled(Map<String, Map<String, Double>> each) {
    return targets.outputs() == 1
        ? new LinkedHashMap<>(each.values().iterator().next())
        : regression(predictions::estimate, IntStream.range(0, targets.outputs()).toArray());
  }

  /**
   * The metrics of each target that any row has, with more that follow from its standard deviation.
   */
  private Map<String, Map<String, Double>> eachTarget(
      BiConsumer<Map<String, Double>, Double> more) {
    Map<String, Map<String, Double>> each = new LinkedHashMap<>();
    for (int target = 0; target < targets.outputs(); target++) {
      Scoring filled = filled(target);
      if (!filled.rows.isEmpty()) {
        Map<String, Double> own = filled.regression(predictions::estimate, target);
        more.accept(own, filled.seen(target).sd());
        each.put(targets.names().get(target), Collections.unmodifiableMap(own));
      }
    }
    return each;
  }

  private Scoring filled(int target) {
    return new Scoring(
        predictions,
        targets,
        rows.stream().filter(row -> predictions.actual(row, target).isPresent()).toList(),
        weights);
  }

  /** In the units of the plain scaling, so that no square overflows. */
  private Scaling seen(int target) {
    IntToDoubleFunction y = row -> predictions.actual(row, target).orElseThrow();
    Scaling plain = Scaling.of(rows.stream().mapToDouble(y::applyAsDouble).toArray());
    double mean = plain.sd() == 0 ? 0 : mean(row -> plain.encode(y.applyAsDouble(row)));
    return plain.sd() == 0
        ? plain
        : new Scaling(
            plain.decode(mean),
            plain.sd()
                * Math.sqrt(mean(row -> Math.pow(plain.encode(y.applyAsDouble(row)) - mean, 2))));
  }

  /** How often a row of the second class ranks above one of the first; a tie counts half. */
  private double auc() {
    Map<Double, double[]> counts = new TreeMap<>();
    rows.forEach(
        row ->
            counts
                    .computeIfAbsent(predictions.probabilities(row)[1], p -> new double[2])[
                    actual(row)] +=
                weights.applyAsDouble(row));
    double below = 0;
    double pairs = 0;
    for (double[] count : counts.values()) {
      pairs += count[1] * (below + count[0] / 2);
      below += count[0];
    }
    return pairs / below / totals(this::actual)[1];
  }

  /**
   * Several targets are pooled, except that a row's log-likelihood is the sum over those that it
   * has.
   */
  private Map<String, Double> regression(
      BiFunction<Integer, Integer, Estimate> estimates, int... scored) {
    double logLikelihood = 0;
    double length = 0;
    double absolute = 0;
    double covered = 0;
    double cells = 0;
    boolean measured = !rows.stream().allMatch(predictions::isBound);
    for (int row : rows) {
      double weight = weights.applyAsDouble(row);
      for (int target : scored) {
        if (weight == 0 || predictions.actual(row, target).isEmpty()) {
          continue;
        }

        Estimate estimate = estimates.apply(row, target);
        double y = predictions.actual(row, target).orElseThrow();
        double error = y - estimate.mean();
        logLikelihood += weight * estimate.logDensity(y);
        if (measured && predictions.isBound(row)) {
          continue;
        }
        cells += weight;
        length = Math.hypot(length, Math.sqrt(weight) * error);
        absolute += weight * Math.abs(error);
        covered += estimate.cdf(y) >= 0.05 && estimate.cdf(Math.nextDown(y)) <= 0.95 ? weight : 0;
      }
    }
    Map<String, Double> metrics =
        new LinkedHashMap<>(Map.of("logLikelihood", logLikelihood / total()));
    metrics.put("rmse", length / Math.sqrt(cells));
    metrics.put("mae", absolute / cells);
    metrics.put("coverage90", covered / cells);
    return metrics;
  }

  private Map<String, Double> classification(
      IntFunction<double[]> probabilities, IntFunction<String> labels) {
    double logLikelihood = 0;
    double[] excess = new double[BINS];
    for (int row : rows) {
      double[] p = probabilities.apply(row);
      int likeliest = Picks.largest(p);
      double weight = weights.applyAsDouble(row);
      logLikelihood += weight == 0 ? 0 : weight * Math.log(p[actual(row)]);
      excess[Math.min(BINS - 1, (int) (p[likeliest] * BINS))] +=
          weight * (p[likeliest] - (likeliest == actual(row) ? 1 : 0));
    }
    Map<String, Double> metrics =
        new LinkedHashMap<>(Map.of("logLikelihood", logLikelihood / total()));
    metrics.put(
        "accuracy",
        mean(row -> labels.apply(row).equals(targets.classes().get(actual(row))) ? 1 : 0));
    metrics.put("ece", Arrays.stream(excess).map(Math::abs).sum() / total());
    return metrics;
  }

  private int actual(int row) {
    return targets.classes().indexOf(predictions.actualLabel(row).orElseThrow());
  }

  /** The weight of the rows in each class, and last of those in none. */
  private double[] totals(IntUnaryOperator classes) {
    double[] totals = new double[targets.outputs() + 1];
    rows.forEach(row -> totals[classes.applyAsInt(row)] += weights.applyAsDouble(row));
    return totals;
  }

  private double mean(IntToDoubleFunction value) {
    return rows.stream()
            .mapToDouble(row -> weights.applyAsDouble(row) * value.applyAsDouble(row))
            .sum()
        / total();
  }

  private double total() {
    return rows.stream().mapToDouble(weights::applyAsDouble).sum();
  }
}
