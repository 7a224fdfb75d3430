package dev.dkm.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How well predictions match labelled rows. Shares run from 0 to 1.
 *
 * @param metrics {@code logLikelihood} (the mean for a row), then {@code rmse}, {@code mae} and
 *     {@code coverage90}, or {@code accuracy} and {@code ece}. {@link Model#evaluate} adds {@code
 *     r2}, or for two classes {@code auc}
 * @param classes by label, where {@link Model#evaluate} has scored a classifier; otherwise empty
 * @param targets by name, where it has scored a regression; otherwise empty
 * @param baseline its metrics for always guessing the training mean or the classes' shares;
 *     otherwise empty
 */
public record Scores(
    int rows,
    Map<String, Double> metrics,
    Map<String, OfClass> classes,
    Map<String, Map<String, Double>> targets,
    Map<String, Double> baseline) {
  /**
   * How well one class is found. A share of no rows is 0.
   *
   * @param count the rows that have the class
   * @param precision the share of its predictions that are right
   * @param recall the share of its rows that are predicted as it
   */
  public record OfClass(int count, double precision, double recall) {}

  /** With the metrics alone. */
  public Scores(int rows, Map<String, Double> metrics) {
    this(rows, metrics, Map.of(), Map.of(), Map.of());
  }

  /** Copies the metrics. */
  public Scores {
    metrics = Collections.unmodifiableMap(new LinkedHashMap<>(metrics));
    classes = Collections.unmodifiableMap(new LinkedHashMap<>(classes));
    targets = Collections.unmodifiableMap(new LinkedHashMap<>(targets));
    baseline = Collections.unmodifiableMap(new LinkedHashMap<>(baseline));
  }

  /** One metric. */
  public double get(String name) {
    Double value = metrics.get(name);
    if (value == null) {
      throw new InputException("There is no score '%s'; use one of %s.", name, metrics.keySet());
    }
    return value;
  }
}
