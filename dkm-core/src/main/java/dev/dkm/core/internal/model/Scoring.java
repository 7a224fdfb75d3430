package dev.dkm.core.internal.model;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.dkm.api.Estimate;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.core.internal.preprocess.Scaling;
import dev.dkm.core.internal.preprocess.Targets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Scores predictions against the labels that came with their data. */
final class Scoring {
  private static final int BINS = 15;

  private Scoring() {}

  /**
   * Of every row, and of each class; with {@code top}, also how often so many labels hold the right
   * one.
   */
  static Scores of(Predictions predictions, Targets targets, Optional<Integer> top) {
    int rows = predictions.rows();
    Scores overall = overall(predictions, targets, IntStream.range(0, rows).toArray());
    if (targets.task() == Task.REGRESSION) {
      return overall;
    }
    Multiset<String> actual = HashMultiset.create();
    Multiset<String> said = HashMultiset.create();
    Multiset<String> right = HashMultiset.create();
    double among = 0;
    for (int row = 0; row < rows; row++) {
      String label = predictions.actualLabel(row).orElseThrow();
      List<String> likeliest = predictions.top(row, top.orElse(1));
      actual.add(label);
      said.add(likeliest.get(0));
      right.add(label, likeliest.get(0).equals(label) ? 1 : 0);
      among += likeliest.contains(label) ? 1 : 0;
    }
    Map<String, Double> metrics = new LinkedHashMap<>(overall.metrics());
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
    return new Scores(rows, metrics, classes);
  }

  static Scores overall(Predictions predictions, Targets targets, int[] rows) {
    return new Scores(
        rows.length,
        targets.task() == Task.REGRESSION
            ? regression(predictions, targets, rows)
            : classification(predictions, targets, rows));
  }

  static Scores besideGuessing(Predictions predictions, Targets targets, int[] rows) {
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
      Predictions predictions, Targets targets, int[] rows) {
    double logLikelihood = 0;
    double length = 0;
    double absolute = 0;
    double covered = 0;
    double cells = 0;
    for (int row : rows) {
      for (int target = 0; target < targets.outputs(); target++) {
        if (predictions.actual(row, target).isEmpty()) {
          continue;
        }
        cells++;
        Estimate estimate = predictions.estimate(row, target);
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
      Predictions predictions, Targets targets, int[] rows) {
    double logLikelihood = 0;
    double correct = 0;
    double[] excess = new double[BINS];
    for (int row : rows) {
      double[] p = predictions.probabilities(row);
      int actual = targets.classes().indexOf(predictions.actualLabel(row).orElseThrow());
      int chosen = EnsemblePredictions.likeliest(p);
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
