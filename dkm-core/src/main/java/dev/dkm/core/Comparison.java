package dev.dkm.core;

import dev.dkm.api.Scores;
import java.time.Duration;
import java.util.List;

/**
 * One model's cross-validation.
 *
 * @param folds the scores on each held-out fold
 * @param time spent on all folds
 */
public record Comparison(String model, List<Scores> folds, Duration time) {
  /** A metric's mean over the folds. */
  public double mean(String metric) {
    return folds.stream().mapToDouble(scores -> scores.get(metric)).average().orElseThrow();
  }

  /** The standard error of that mean. */
  public double standardError(String metric) {
    double mean = mean(metric);
    return Math.sqrt(
        folds.stream().mapToDouble(scores -> Math.pow(scores.get(metric) - mean, 2)).sum()
            / (folds.size() - 1)
            / folds.size());
  }
}
