package dev.dkm.core.internal.blend;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.dkm.api.Estimate;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.internal.Picks;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.graph.Graphs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Scores predictions against the labels that came with their data. */
public final class Scoring {
  private static final int BINS = 15;

  private Scoring() {}

  /**
   * Of every row, and of each class; with {@code top}, also how often so many labels hold the right
   * one.
   */
  public static Scores of(Predictions predictions, Targets targets, Optional<Integer> top) {
    int rows = predictions.rows();
    int[] all = IntStream.range(0, rows).toArray();
    Scores overall = overall(predictions, targets, all);
    if (targets.task() == Task.REGRESSION) {
      return withTargets(overall, predictions, targets, all);
    }
    Multiset<String> actual = HashMultiset.create();
    Multiset<String> said = HashMultiset.create();
    Multiset<String> right = HashMultiset.create();
    double among = 0;
    for (int row = 0; row < rows; row++) {
      String label = predictions.actualLabel(row).orElseThrow();
      List<String> likeliest = predictions.top(row, top.orElse(1));
      actual.add(label);
      String chosen = predictions.label(row);
      said.add(chosen);
      right.add(label, chosen.equals(label) ? 1 : 0);
      among += likeliest.contains(label) ? 1 : 0;
    }
    Map<String, Double> metrics = new LinkedHashMap<>(overall.metrics());
    metrics.put("accuracy", (double) right.size() / rows);
    if (targets.outputs() == 2 && actual.elementSet().size() == 2) {
      metrics.put("auc", auc(predictions, targets));
    }
    if (top.isPresent()) {
      metrics.put("topAccuracy", among / rows);
    }
    Map<String, Scores.OfClass> classes = new LinkedHashMap<>();
    for (String label : targets.classes()) {
      double hits = right.count(label);
      classes.put(
          label,
          new Scores.OfClass(
              actual.count(label),
              hits / Math.max(1, said.count(label)),
              hits / Math.max(1, actual.count(label))));
    }
    double[] shares =
        targets.usual().isEmpty()
            ? targets.classes().stream()
                .mapToDouble(label -> (double) actual.count(label) / rows)
                .toArray()
            : targets.usual().stream().mapToDouble(Scaling::mean).toArray();
    return new Scores(
        rows, metrics, classes, Map.of(), classification(predictions, row -> shares, targets, all));
  }

  /**
   * R squared compares with the mean of the rows scored, and is averaged over the targets. It is
   * left out where they are constant.
   */
  private static Scores withTargets(
      Scores overall, Predictions predictions, Targets targets, int[] rows) {
    Map<String, Map<String, Double>> each = new LinkedHashMap<>();
    List<Estimate> guesses = new ArrayList<>();
    for (int t = 0; t < targets.outputs(); t++) {
      int target = t;
      int[] filled =
          IntStream.of(rows).filter(row -> predictions.actual(row, target).isPresent()).toArray();
      Scaling seen =
          Scaling.of(
              IntStream.of(filled)
                  .mapToDouble(row -> predictions.actual(row, target).orElseThrow())
                  .toArray());
      Scaling usual =
          !targets.usual().isEmpty()
              ? targets.usual().get(t)
              : targets.log() || targets.counts() ? seen : targets.scalings().get(t);
      guesses.add(
          new Mixture(
              List.of(new NormalOrStudent(0, 1, 0, 0)),
              usual.sd() > 0 ? usual : new Scaling(usual.mean(), targets.scalings().get(t).sd()),
              false,
              ScalarLikelihood.Support.REAL));
      if (filled.length > 0) {
        Map<String, Double> own =
            targets.outputs() == 1
                ? new LinkedHashMap<>(overall.metrics())
                : regression(predictions, predictions::estimate, new int[] {t}, filled);
        if (seen.sd() > 0) {
          own.put("r2", 1 - Math.pow(Graphs.at(own, "rmse") / seen.sd(), 2));
        }
        each.put(targets.names().get(t), Collections.unmodifiableMap(own));
      }
    }
    Map<String, Double> metrics = new LinkedHashMap<>(overall.metrics());
    each.values().stream()
        .filter(own -> own.containsKey("r2"))
        .mapToDouble(own -> Graphs.at(own, "r2"))
        .average()
        .ifPresent(r2 -> metrics.put("r2", r2));
    return new Scores(
        rows.length,
        metrics,
        Map.of(),
        each,
        regression(
            predictions,
            (row, target) -> guesses.get(target),
            IntStream.range(0, targets.outputs()).toArray(),
            rows));
  }

  /** How often a row of the second class ranks above one of the first; a tie counts half. */
  private static double auc(Predictions predictions, Targets targets) {
    Map<Double, double[]> counts = new TreeMap<>();
    for (int row = 0; row < predictions.rows(); row++) {
      counts
          .computeIfAbsent(predictions.probabilities(row)[1], p -> new double[2])[
          targets.classes().indexOf(predictions.actualLabel(row).orElseThrow())]++;
    }
    double below = 0;
    double pairs = 0;
    for (double[] count : counts.values()) {
      pairs += count[1] * (below + count[0] / 2);
      below += count[0];
    }
    return pairs / below / (predictions.rows() - below);
  }

  static Scores overall(Predictions predictions, Targets targets, int[] rows) {
    return new Scores(
        rows.length,
        targets.task() == Task.REGRESSION
            ? regression(
                predictions,
                predictions::estimate,
                IntStream.range(0, targets.outputs()).toArray(),
                rows)
            : classification(predictions, predictions::probabilities, targets, rows));
  }

  public static Scores besideGuessing(Predictions predictions, Targets targets, int[] rows) {
    Map<String, Double> metrics =
        new LinkedHashMap<>(overall(predictions, targets, rows).metrics());
    metrics.putAll(baseline(predictions, targets, rows));
    return new Scores(rows.length, metrics);
  }

  /** The score of always guessing the mean, or the commonest class. */
  private static Map<String, Double> baseline(
      Predictions predictions, Targets targets, int[] rows) {
    if (targets.task() == Task.CLASSIFICATION) {
      Multiset<Optional<String>> labels =
          HashMultiset.create(IntStream.of(rows).mapToObj(predictions::actualLabel).toList());
      return Map.of(
          "baselineAccuracy",
          labels.entrySet().stream().mapToDouble(Multiset.Entry::getCount).max().orElse(0)
              / rows.length);
    }
    double length = 0;
    double cells = 0;
    for (int target = 0; target < targets.outputs(); target++) {
      int index = target;
      double[] y =
          IntStream.of(rows)
              .boxed()
              .flatMapToDouble(row -> predictions.actual(row, index).stream())
              .toArray();
      length = Math.hypot(length, Scaling.of(y).sd() * Math.sqrt(y.length));
      cells += y.length;
    }
    return Map.of("baselineRmse", length / Math.sqrt(cells));
  }

  /**
   * Several targets are pooled, except that a row's log-likelihood is the sum over those that it
   * has.
   */
  private static Map<String, Double> regression(
      Predictions predictions,
      BiFunction<Integer, Integer, Estimate> estimates,
      int[] targets,
      int[] rows) {
    double logLikelihood = 0;
    double length = 0;
    double absolute = 0;
    double covered = 0;
    double cells = 0;
    for (int row : rows) {
      for (int target : targets) {
        if (predictions.actual(row, target).isEmpty()) {
          continue;
        }
        cells++;
        Estimate estimate = estimates.apply(row, target);
        double y = predictions.actual(row, target).orElseThrow();
        double error = y - estimate.mean();
        logLikelihood += estimate.logDensity(y);
        length = Math.hypot(length, error);
        absolute += Math.abs(error);
        covered += estimate.cdf(y) >= 0.05 && estimate.cdf(Math.nextDown(y)) <= 0.95 ? 1 : 0;
      }
    }

    Map<String, Double> metrics =
        new LinkedHashMap<>(Map.of("logLikelihood", logLikelihood / rows.length));
    metrics.put("rmse", length / Math.sqrt(cells));
    metrics.put("mae", absolute / cells);
    metrics.put("coverage90", covered / cells);
    return metrics;
  }

  private static Map<String, Double> classification(
      Predictions predictions, IntFunction<double[]> probabilities, Targets targets, int[] rows) {
    double logLikelihood = 0;
    double correct = 0;
    double[] excess = new double[BINS];
    for (int row : rows) {
      double[] p = probabilities.apply(row);
      int actual = targets.classes().indexOf(predictions.actualLabel(row).orElseThrow());
      int chosen = Picks.largest(p);
      logLikelihood += Math.log(p[actual]);
      correct += chosen == actual ? 1 : 0;
      excess[Math.min(BINS - 1, (int) (p[chosen] * BINS))] +=
          p[chosen] - (chosen == actual ? 1 : 0);
    }
    Map<String, Double> metrics =
        new LinkedHashMap<>(Map.of("logLikelihood", logLikelihood / rows.length));
    metrics.put("accuracy", correct / rows.length);
    metrics.put("ece", Arrays.stream(excess).map(Math::abs).sum() / rows.length);
    return metrics;
  }
}
