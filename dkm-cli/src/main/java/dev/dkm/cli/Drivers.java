package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * For the report: how the prediction moves with each of the columns that matter most, averaged over
 * some rows.
 */
record Drivers(Model model, Table table, Table others) {
  private static final int COLUMNS = 6;
  private static final int VALUES = 16;

  /** Half the width of a 90% band, in standard deviations. */
  private static final double BAND = 1.645;

  List<Map<String, Object>> all() {
    return model.info().relevance().keySet().stream()
        .filter(table::has)
        .limit(COLUMNS)
        .map(table::column)
        .map(this::curve)
        .toList();
  }

  private Map<String, Object> curve(Column column) {
    boolean comma = table.spelling().get(Option.DECIMAL).filter("comma"::equals).isPresent();
    List<String> cells =
        IntStream.range(0, table.rows())
            .mapToObj(row -> Cells.trim(column.text(row)))
            .filter(cell -> !Cells.isGap(cell))
            .toList();
    boolean numbers = cells.stream().noneMatch(cell -> Double.isNaN(Cells.number(cell, comma)));
    List<String> sorted =
        cells.stream()
            .sorted(
                numbers
                    ? Comparator.comparingDouble(cell -> Cells.number(cell, comma))
                    : Comparator.<String>naturalOrder())
            .toList();
    List<String> values =
        IntStream.range(0, sorted.isEmpty() ? 0 : VALUES)
            .mapToObj(i -> sorted.get((int) ((sorted.size() - 1L) * i / (VALUES - 1))))
            .distinct()
            .toList();

    return Map.of(
        "name",
        column.name(),
        "numbers",
        numbers,
        "points",
        values.stream()
            .map(
                value -> {
                  Predictions predictions =
                      model.predict(
                          new Table(
                              others.columns().stream()
                                  .map(
                                      each ->
                                          each.name().equals(column.name())
                                              ? Column.of(
                                                  each.name(),
                                                  Collections.nCopies(others.rows(), value)
                                                      .toArray(String[]::new))
                                              : each)
                                  .toList(),
                              others::place,
                              others.spelling()));
                  boolean classes = model.info().task() == Task.CLASSIFICATION;
                  double mean =
                      mean(
                          row ->
                              classes
                                  ? predictions
                                      .probabilities(row)[model.info().classes().size() - 1]
                                  : predictions.estimate(row).mean());
                  double band =
                      classes ? 0 : BAND * mean(row -> predictions.estimate(row).modelSd());
                  return List.of(
                      numbers ? Cells.number(value, comma) : value, mean, mean - band, mean + band);
                })
            .toList());
  }

  private double mean(IntToDoubleFunction value) {
    return IntStream.range(0, others.rows()).mapToDouble(value).average().orElse(0);
  }
}
