package dev.dkm.advice;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.Interval;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows that keep some bounds and limits. A point has a place from 0 to 1 for each column. A row
 * has the numbers themselves, and places for the rest.
 */
final class SearchSpace {

  /** The random points that must all fail before limits count as in conflict. */
  private static final int TRIES = 200;

  private final List<String> names;
  private final List<InputColumn.Range> axes;
  private final List<Optional<Interval>> numbers;
  private final List<Limit> limits;
  private final Polytope polytope;

  /** Refuses limits that no row keeps. */
  SearchSpace(Map<String, InputColumn.Range> columns, List<Limit> limits) {
    this.names = List.copyOf(columns.keySet());
    this.axes = List.copyOf(columns.values());
    this.numbers = axes.stream().map(InputColumn.Range::numbers).toList();
    this.limits = limits;
    this.polytope = new Polytope(limits, names, this::interval);
    if (!canHold(limits)) {
      List<Limit> conflict = Limit.conflict(limits, this::canHold);
      throw new InputException(
          "No row can meet %s with %s; loosen one of them.",
          Limit.texts(conflict) + (conflict.size() > 1 ? " together," : ""),
          conflict.stream()
              .flatMap(limit -> limit.weights().keySet().stream())
              .distinct()
              .map(this::describe)
              .collect(Collectors.joining(", ", "the --bounds ", "")));
    }
  }

  int size() {
    return axes.size();
  }

  /** The nearest row that keeps the limits, if one is found. */
  Optional<double[]> row(double[] point) {
    return Optional.of(plain(point)).filter(polytope::settle);
  }

  double[] point(double[] row) {
    return IntStream.range(0, size())
        .mapToDouble(j -> numbers.get(j).map(axis -> axis.place(row[j])).orElse(row[j]))
        .toArray();
  }

  /** Up to so many, and at least one. */
  List<double[]> random(int count, Random random) {
    return Stream.concat(
            rows(polytope, random).limit(count), rows(polytope, new Random(0)).limit(TRIES))
        .flatMap(Optional::stream)
        .limit(count)
        .toList();
  }

  Table table(List<double[]> rows) {
    return Table.of(
        IntStream.range(0, size())
            .mapToObj(
                j -> {
                  double[] cells = rows.stream().mapToDouble(row -> row[j]).toArray();
                  return numbers.get(j).isPresent()
                      ? Column.of(names.get(j), cells)
                      : axes.get(j).at(cells);
                })
            .toList());
  }

  /** The nearest row to each of a table's, where one is found. */
  List<double[]> nearest(Table table) {
    List<double[]> places = places(table);
    return IntStream.range(0, table.rows())
        .mapToObj(
            row ->
                places.stream()
                    .mapToDouble(column -> Double.isNaN(column[row]) ? 0.5 : column[row])
                    .toArray())
        .map(this::row)
        .flatMap(Optional::stream)
        .toList();
  }

  /** Which of a table's rows are within the bounds. */
  IntPredicate bounds(Table table) {
    List<double[]> places = places(table);
    return row -> places.stream().noneMatch(column -> column[row] < 0 || column[row] > 1);
  }

  boolean isNumber(int column) {
    return numbers.get(column).isPresent();
  }

  private List<double[]> places(Table table) {
    return IntStream.range(0, size())
        .mapToObj(j -> axes.get(j).places(new ColumnText(table, names.get(j))))
        .toList();
  }

  private double[] plain(double[] point) {
    return IntStream.range(0, size())
        .mapToDouble(
            j -> {
              double place = Math.max(0, Math.min(1, point[j]));
              return numbers.get(j).map(axis -> axis.at(place)).orElse(place);
            })
        .toArray();
  }

  private Stream<Optional<double[]>> rows(Polytope within, Random random) {
    return Stream.generate(
        () -> Optional.of(plain(random.doubles(size()).toArray())).filter(within::settle));
  }

  private boolean canHold(List<Limit> some) {
    return rows(new Polytope(some, names, this::interval), new Random(0))
        .limit(TRIES)
        .anyMatch(Optional::isPresent);
  }

  private Interval interval(int column) {
    String name = names.get(column);
    return numbers
        .get(column)
        .orElseThrow(
            () ->
                new InputException(
                    "--subject-to has %s, and '%s' is no range of numbers; choose its values with"
                        + " --bounds alone.",
                    Limit.texts(
                        limits.stream()
                            .filter(limit -> limit.weights().containsKey(name))
                            .toList()),
                    name));
  }

  private String describe(String name) {
    Interval axis = interval(names.indexOf(name));
    Column ends = Column.of(name, axis.low(), axis.high());
    return name
        + "="
        + ends.text(0)
        + (axis.high() == axis.low() ? "" : (axis.whole() ? ".." : ":") + ends.text(1));
  }
}
