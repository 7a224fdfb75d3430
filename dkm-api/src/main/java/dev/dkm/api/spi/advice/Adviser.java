package dev.dkm.api.spi.advice;

import dev.dkm.api.Explanation;
import dev.dkm.api.Forecast;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Suggestions;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers {@link Model#explain}, {@link Model#suggest} or {@link Model#forecast}. The library asks
 * each in turn, until one does.
 */
public interface Adviser {
  /** The highest is asked first. The built-in ones have 0. */
  default int priority() {
    return 1;
  }

  /** Each input's effect in each row. */
  default Optional<List<Explanation>> explain(OpenModel model, Dataset data) {
    return Optional.empty();
  }

  /** As {@link Model#explainPieces}. */
  default Optional<Map<String, Map<String, Double>>> explainPieces(OpenModel model, Dataset data) {
    return Optional.empty();
  }

  /**
   * The rows to measure next: among some candidates, or else within bounds; and beside any that are
   * under way.
   */
  default Optional<Suggestions> suggest(
      OpenModel model, Optional<Dataset> candidates, Optional<Dataset> pending, Options options) {
    return Optional.empty();
  }

  /** The first rows to measure, before there is any model. */
  default Optional<Table> design(Options options) {
    return Optional.empty();
  }

  /** As {@link Model#forecast}. */
  default Optional<Forecast> forecast(OpenModel model, Optional<Dataset> future, Options options) {
    return Optional.empty();
  }
}
