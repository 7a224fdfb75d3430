package dev.dkm.core;

import dev.dkm.api.Scores;
import dev.dkm.api.spi.Spec;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One model's cross-validation.
 *
 * @param kernel the one that it was given, if any
 * @param folds the scores on each held-out fold
 * @param time spent on all folds
 */
public record Comparison(String model, Optional<Spec> kernel, List<Scores> folds, Duration time) {
  /** A metric's mean over the folds. */
  public double mean(String metric) {
    return folds.stream().mapToDouble(scores -> scores.get(metric)).average().orElseThrow();
  }

  /**
   * This one's scores less another's, fold by fold. Their standard error is that of a paired
   * comparison.
   */
  public Comparison minus(Comparison other) {
    return new Comparison(
        model,
        kernel,
        IntStream.range(0, folds.size())
            .mapToObj(k -> minus(folds.get(k), other.folds.get(k)))
            .toList(),
        time.minus(other.time));
  }

  /** The standard error of a metric's mean. */
  public double standardError(String metric) {
    double mean = mean(metric);
    return Math.sqrt(
        folds.stream().mapToDouble(scores -> Math.pow(scores.get(metric) - mean, 2)).sum()
            / (folds.size() - 1)
            / folds.size());
  }

  private static Scores minus(Scores scores, Scores other) {
    Map<String, Double> metrics = new LinkedHashMap<>(scores.metrics());
    metrics.keySet().retainAll(other.metrics().keySet());
    metrics.replaceAll((metric, value) -> value - other.get(metric));
    return new Scores(scores.rows(), metrics);
  }
}
