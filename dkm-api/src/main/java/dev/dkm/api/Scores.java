package dev.dkm.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How well predictions match labelled rows. Shares run from 0 to 1.
 *
 * @param metrics {@code logLikelihood} (the mean for a row), then {@code rmse}, {@code mae} and
 *     {@code coverage90}, or {@code accuracy} and {@code ece}
 */
public record Scores(int rows, Map<String, Double> metrics) {
  /** Copies the metrics. */
  public Scores {
    metrics = Collections.unmodifiableMap(new LinkedHashMap<>(metrics));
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
