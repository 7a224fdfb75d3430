package dev.dkm.series.internal.time;

import com.google.common.collect.Lists;
import dev.dkm.api.InputException;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All of a file's series, in the order of their first rows. */
public record History(TimeColumn time, List<NameColumn> names, List<Course> courses) {

  /**
   * A row, before it has found its series.
   *
   * @param row its number in its table, or -1 if a model held it
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
  public record Entry(List<Integer> key, double time, double[] values, double[] inputs, int row) {}

  /** A table's, with each row's number as its only input. Times may repeat. */
  public static History of(Table table, String time, List<String> series, List<String> targets) {
    TimeColumn column = TimeColumn.of(new ColumnText(table, time));
    History none =
        new History(
            column,
            series.stream().map(name -> NameColumn.of(new ColumnText(table, name))).toList(),
            List.of());
    double[] times = column.read(new ColumnText(table, time));
    IntFunction<List<Integer>> keys = none.keys(table);
    List<ColumnText> cells = targets.stream().map(name -> new ColumnText(table, name)).toList();
    return none.with(
        IntStream.range(0, table.rows())
            .mapToObj(
                row ->
                    new Entry(
                        keys.apply(row),
                        times[row],
                        cells.stream().mapToDouble(target -> target.number(row)).toArray(),
                        new double[] {row},
                        row)),
        (key, entries) -> entries);
  }

  /** Each row's key. */
  public IntFunction<List<Integer>> keys(Table table) {
    List<int[]> indices =
        names.stream().map(column -> column.indices(new ColumnText(table, column.name()))).toList();
    return row -> indices.stream().map(own -> own[row]).toList();
  }

  /**
   * With more rows. A time that repeats within a series is an error, unless the clocks went back,
   * or the model has that very row already.
   */
  public History adding(Stream<Entry> entries, IntFunction<String> places) {
    return with(
        entries,
        (key, sorted) -> {
          List<Entry> kept = new ArrayList<>();
          for (Entry entry : sorted) {
            List<Entry> earlier =
                Lists.reverse(kept).stream().takeWhile(other -> other.time == entry.time).toList();
            if (earlier.stream()
                .anyMatch(
                    other ->
                        other.row < 0
                            && entry.row >= 0
                            && IntStream.range(0, other.values.length)
                                .noneMatch(
                                    j ->
                                        Math.abs(other.values[j] - entry.values[j]) > 0
                                            || Double.isNaN(other.values[j])
                                                != Double.isNaN(entry.values[j])))) {
              continue;
            }
            if (!earlier.isEmpty()
                && entry.row >= 0
                && !(earlier.size() == 1 && time.cameTwice(entry.time))) {
              throw new InputException(
                  "%s: %s has the time %s %s.",
                  places.apply(entry.row),
                  describe(key),
                  time.spell(entry.time),
                  earlier.get(0).row < 0
                      ? "in the model already, with another value; leave the row out, or train"
                          + " again on the corrected rows"
                      : "twice (first: "
                          + places.apply(earlier.get(0).row)
                          + "); keep one row, or name the columns that tell them apart with"
                          + " --series");
            }
            kept.add(entry);
          }
          return kept;
        });
  }

  /** A series' name; empty if it is the only one. */
  public String name(List<Integer> key) {
    return IntStream.range(0, key.size())
        .mapToObj(i -> names.get(i).label(key.get(i)))
        .collect(Collectors.joining(", "));
  }

  /** The same, for a message. */
  public String describe(List<Integer> key) {
    return key.isEmpty() ? "the series" : "the series '" + name(key) + "'";
  }

  public Grid grid() {
    return Grid.of(time.dated(), courses.stream().map(Course::times).toList());
  }

  private History with(
      Stream<Entry> entries, BiFunction<List<Integer>, List<Entry>, List<Entry>> check) {
    Stream<Entry> held =
        courses.stream()
            .flatMap(
                course ->
                    IntStream.range(0, course.times().length)
                        .mapToObj(
                            t ->
                                new Entry(
                                    course.key(),
                                    course.times()[t],
                                    course.values()[t],
                                    course.inputs()[t],
                                    -1)));
    Map<List<Integer>, List<Entry>> all =
        Stream.concat(held, entries)
            .collect(Collectors.groupingBy(Entry::key, LinkedHashMap::new, Collectors.toList()));
    return new History(
        time,
        names,
        all.entrySet().stream()
            .map(
                series -> {
                  List<Entry> own =
                      check.apply(
                          series.getKey(),
                          series.getValue().stream()
                              .sorted(Comparator.comparingDouble(Entry::time))
                              .toList());
                  return new Course(
                      series.getKey(),
                      own.stream().mapToDouble(Entry::time).toArray(),
                      own.stream().map(Entry::values).toArray(double[][]::new),
                      own.stream().map(Entry::inputs).toArray(double[][]::new));
                })
            .toList());
  }
}
