package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /** Without the columns that are shown another way. */
  List<Map<String, Object>> all(Set<String> shown) {
    return model.info().relevance().keySet().stream()
        .filter(name -> table.has(name) && !shown.contains(name))
        .limit(COLUMNS)
        .map(table::column)
        .map(this::curve)
        .toList();
  }

  private Map<String, Object> curve(Column column) {
    ColumnText cells = new ColumnText(table, column.name());
    List<Integer> filled =
        IntStream.range(0, table.rows())
            .filter(row -> !cells.label(row).isEmpty())
            .boxed()
            .toList();
    boolean numbers =
        !cells.isDeclaredText()
            && filled.stream().noneMatch(row -> Double.isNaN(cells.number(row)));
    List<Integer> sorted =
        filled.stream()
            .sorted(
                numbers
                    ? Comparator.comparingDouble(cells::number)
                    : Comparator.comparing(cells::label))
            .toList();
    Set<String> seen = new HashSet<>();
    return Map.of(
        "name",
        column.name(),
        "numbers",
        numbers,
        "points",
        IntStream.range(0, sorted.isEmpty() ? 0 : VALUES)
            .mapToObj(i -> sorted.get((int) ((sorted.size() - 1L) * i / (VALUES - 1))))
            .filter(row -> seen.add(cells.label(row)))
            .map(
                row ->
                    point(
                        numbers ? cells.number(row) : cells.label(row),
                        table
                            .select(IntStream.generate(() -> row).limit(others.rows()).toArray())
                            .column(column.name())))
            .toList());
  }

  private List<Object> point(Object value, Column constant) {
    Predictions predictions = model.predict(others.replacing(constant));
    boolean classes = model.info().task() == Task.CLASSIFICATION;
    double mean =
        mean(
            row ->
                classes
                    ? predictions.probabilities(row)[model.info().classes().size() - 1]
                    : predictions.estimate(row).mean());
    double band = classes ? 0 : BAND * mean(row -> predictions.estimate(row).modelSd());
    return List.of(value, mean, mean - band, mean + band);
  }

  private double mean(IntToDoubleFunction value) {
    return IntStream.range(0, others.rows()).mapToDouble(value).average().orElse(0);
  }
}
