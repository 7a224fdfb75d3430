package dev.dkm.series.internal.learn;

import com.google.common.primitives.Ints;
import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.series.internal.time.Course;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table of the other inputs' future values. Without the columns that tell series apart, it holds
 * for all of them.
 */
final class Future {
  private final History history;
  private final Grid grid;
  private final Table table;
  private final List<ColumnText> inputs;
  private final List<ColumnText> outcomes;
  private final double[] times;
  private final boolean shared;

  /**
   * The columns in which an empty cell is a value of its own, as in one that names the holidays.
   */
  private final Set<String> blank;

  /** For each series, its rows by their place on the axis. */
  private final Map<List<Integer>, NavigableMap<Double, Integer>> rows = new HashMap<>();

  Future(History history, Grid grid, Table table, List<String> inputs, Schema schema) {
    this.blank =
        schema.columns().stream()
            .filter(
                column ->
                    !column.values().isEmpty()
                        || column.features().stream()
                            .anyMatch(feature -> feature.label().equals(column.name() + "=")))
            .map(InputColumn::name)
            .collect(Collectors.toSet());
    this.outcomes =
        schema.targets().stream()
            .filter(table::has)
            .map(name -> new ColumnText(table, name))
            .toList();
    this.history = history;
    this.grid = grid;
    this.table = table;
    this.inputs = inputs.stream().map(name -> new ColumnText(table, name)).toList();
    this.times = history.time().read(new ColumnText(table, history.time().name()));
    this.shared = history.names().stream().noneMatch(column -> table.has(column.name()));
    IntFunction<List<Integer>> keys = shared ? row -> List.of() : history.keys(table);
    Set<List<Integer>> known =
        history.courses().stream().map(Course::key).collect(Collectors.toSet());
    for (int row = 0; row < times.length; row++) {
      List<Integer> key = keys.apply(row);
      if (!shared && !known.contains(key)) {
        int at = row;
        throw new InputException(
            "%s: the model has no series '%s'; correct it, or add its past rows with dkm update.",
            table.place(row),
            history.names().stream()
                .map(column -> table.column(column.name()).text(at))
                .collect(Collectors.joining(", ")));
      }
      Integer first =
          rows.computeIfAbsent(key, any -> new TreeMap<>()).putIfAbsent(grid.at(times[row]), row);
      if (first != null && !history.time().cameTwice(times[row])) {
        throw new InputException(
            "%s: %s has the time %s twice (first: %s); keep one row.",
            table.place(row),
            history.describe(key),
            history.time().spell(times[row]),
            table.place(first));
      }
    }
  }

  double time(int row) {
    return times[row];
  }

  /**
   * A series' rows at some times, or all of them. For one that is unevenly spaced, its next rows
   * serve.
   */
  List<Integer> rows(Course course, Optional<double[]> wanted) {
    NavigableMap<Double, Integer> own =
        rows.getOrDefault(shared ? List.of() : course.key(), new TreeMap<>());
    List<Integer> found =
        wanted.map(next -> at(course, own, next)).orElseGet(() -> List.copyOf(own.values()));
    for (int row : found) {
      // A row that has its outcome is being scored, and may have gaps as in training.
      if (outcomes.stream().anyMatch(cells -> !cells.label(row).isEmpty())) {
        continue;
      }
      inputs.stream()
          .filter(cells -> cells.label(row).isEmpty() && !blank.contains(cells.name()))
          .findFirst()
          .ifPresent(
              cells -> {
                throw new InputException(
                    "%s: %s has no future value of '%s' at %s; fill the cell.",
                    table.place(row),
                    history.describe(course.key()),
                    cells.name(),
                    history.time().spell(times[row]));
              });
    }
    return found;
  }

  /** Some columns, and the others of some rows, among which may be the actual values. */
  Table joined(List<Column> columns, List<Integer> sources) {
    Table chosen = table.select(Ints.toArray(sources));
    return new Table(
        Stream.concat(
                columns.stream(),
                chosen.columns().stream()
                    .filter(
                        other ->
                            columns.stream().noneMatch(own -> own.name().equals(other.name()))))
            .toList(),
        chosen::place,
        chosen.spelling());
  }

  private List<Integer> at(Course course, NavigableMap<Double, Integer> own, double[] next) {
    double slack = 0.2 * grid.step();
    List<Optional<Integer>> found =
        Arrays.stream(grid.at(next))
            .mapToObj(
                place -> own.subMap(place - slack, place + slack).values().stream().findFirst())
            .toList();
    Collection<Integer> later =
        own.tailMap(grid.at(course.times()[course.times().length - 1]), false).values();
    int missing = found.indexOf(Optional.empty());
    if (missing < 0) {
      return found.stream().flatMap(Optional::stream).toList();
    }
    if (!grid.isEven(course.times()) && later.size() >= next.length) {
      return later.stream().limit(next.length).toList();
    }
    throw new InputException(
        "The future values have no row for %s at %s%s; add it, or lower --horizon.",
        history.describe(course.key()),
        history.time().spell(next[missing]),
        missing == 0
            ? ""
            : ", which should follow " + table.place(found.get(missing - 1).orElseThrow()));
  }
}
