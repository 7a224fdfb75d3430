package dev.dkm.formats.parquet;

import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.data.Parts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Joins runs of rows from several row groups and files into tables, without copying them. */
final class Stretches {
  private final Set<String> names;
  private final Map<String, Object> examples;
  private final Parts parts;
  private final List<Stretch> waiting = new ArrayList<>();
  private int rows;
  private long bytes;

  /**
   * @param start its first row in the table
   * @param before the rows of its file before it
   */
  private record Stretch(Map<String, Values> values, int start, Path file, long before) {}

  /** A column without an example is text from a folder's name. */
  Stretches(Set<String> names, Map<String, Object> examples, Parts parts) {
    this.names = names;
    this.examples = examples;
    this.parts = parts;
  }

  boolean isDone() {
    return parts.isWhole() && rows == parts.mostRows();
  }

  /** How many of some rows to take next. */
  int room(long available) {
    if (rows == parts.mostRows()) {
      end();
    }
    int count = (int) Math.min(available, parts.mostRows() - rows);
    parts.check(bytes + (long) Integer.BYTES * count * names.size());
    return count;
  }

  void add(Map<String, Values> values, int count, Path file, long before) {
    waiting.add(new Stretch(values, rows, file, before));
    rows += count;
    bytes += values.values().stream().mapToLong(Values::bytes).sum();
    parts.check(bytes);
  }

  /** Passes on what is waiting. */
  void end() {
    List<Stretch> all = List.copyOf(waiting);
    int[] starts = all.stream().mapToInt(Stretch::start).toArray();
    List<Column> columns = names.stream().map(name -> column(name, all, starts)).toList();
    waiting.clear();
    rows = 0;
    bytes = 0;
    parts.add(
        columns,
        row -> {
          Stretch own = all.get(place(starts, row));
          return own.file + ", row " + (own.before + row - own.start + 1);
        });
  }

  private Column column(String name, List<Stretch> all, int[] starts) {
    List<? extends IntFunction<?>> each =
        all.stream()
            .map(stretch -> Objects.requireNonNull(stretch.values.get(name)).cells())
            .toList();
    IntFunction<?> cells =
        row -> {
          int place = place(starts, row);
          return each.get(place).apply(row - starts[place]);
        };
    Object example = examples.get(name);
    return example == null
        ? Column.of(
            name, IntStream.range(0, rows).mapToObj(cells).map(Cells::spell).toArray(String[]::new))
        : Column.declared(name, example, rows, cells);
  }

  private static int place(int[] starts, int row) {
    int found = Arrays.binarySearch(starts, row);
    return found < 0 ? ~found - 1 : found;
  }
}
