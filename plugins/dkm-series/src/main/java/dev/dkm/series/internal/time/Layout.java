package dev.dkm.series.internal.time;

import com.google.common.collect.Sets;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the columns that tell a table's series apart. */
public final class Layout {

  /** The id of the learner that takes such series. */
  public static final String MODEL = "structural";

  public static final Option<List<String>> SERIES =
      Option.text(
              "series",
              "A,B",
              "Columns that tell time series apart. Default: those that make the times unique.")
          .list()
          .about(OptionTopic.COLUMNS);

  /** The share of repeated times from which on they are how the table is meant, and no slips. */
  private static final double PERVASIVE = 0.2;

  /** The share of the repeats that may remain within series, to be reported as slips. */
  private static final double SLIPS = 0.05;

  private static final int FEWEST_REPEATS = 3;

  /** The fewest rows of a series, on average. */
  private static final int SHORTEST = 4;

  private static final int MOST_COLUMNS = 3;
  private static final int MOST_TRIED = 12;

  private Layout() {}

  /**
   * The columns that were given or are found; none for one series. It is empty if the rows are
   * events, of which many share a time.
   */
  public static Optional<List<String>> of(Table table, List<String> inputs, Options options) {
    if (options.hasAny(SERIES)) {
      return options.get(SERIES);
    }
    String time = options.get(Option.TIME_COLUMN).orElseThrow();
    int[] times = codes(new ColumnText(table, time));
    int repeats = table.rows() - count(times);
    boolean pervasive = repeats > PERVASIVE * table.rows();
    Map<String, int[]> labels = new LinkedHashMap<>();
    for (String name : repeats < FEWEST_REPEATS ? List.<String>of() : inputs) {
      ColumnText cells = new ColumnText(table, name);
      if (!name.equals(time)
          && labels.size() < MOST_TRIED
          && IntStream.range(0, cells.size())
              .noneMatch(row -> Math.abs(cells.number(row)) % 1 > 0)) {
        int[] codes = codes(cells);
        if (count(codes) > 1 && count(codes) * SHORTEST <= table.rows()) {
          labels.put(name, codes);
        }
      }
    }
    for (int size = 1; size <= Math.min(pervasive ? MOST_COLUMNS : 1, labels.size()); size++) {
      List<String> best = List.of();
      int fewest = table.rows() / SHORTEST + 1;
      for (Set<String> names : Sets.combinations(labels.keySet(), size)) {
        int[] series = names.stream().map(labels::get).reduce(Layout::joined).orElseThrow();
        if (count(series) < fewest
            && table.rows() - count(joined(series, times))
                <= (pervasive ? Math.max(1, SLIPS * repeats) : 0)) {
          best = List.copyOf(names);
          fewest = count(series);
        }
      }
      if (!best.isEmpty()) {
        return Optional.of(best);
      }
    }
    return pervasive && repeats >= FEWEST_REPEATS ? Optional.empty() : Optional.of(List.of());
  }

  /** Those of some columns that have one value in each series. */
  static List<String> fixed(Table table, List<String> series, List<String> others) {
    int[] keys =
        series.stream()
            .map(name -> codes(new ColumnText(table, name)))
            .reduce(Layout::joined)
            .orElse(new int[table.rows()]);
    return others.stream()
        .filter(name -> count(joined(keys, codes(new ColumnText(table, name)))) == count(keys))
        .toList();
  }

  /** Equal cells get one number, counted from 0. */
  private static int[] codes(ColumnText cells) {
    return numbered(cells.labels());
  }

  private static int[] joined(int[] a, int[] b) {
    long width = count(b);
    return numbered(IntStream.range(0, a.length).mapToObj(row -> a[row] * width + b[row]));
  }

  private static int[] numbered(Stream<?> values) {
    Map<Object, Integer> codes = new HashMap<>();
    return values.mapToInt(value -> codes.computeIfAbsent(value, key -> codes.size())).toArray();
  }

  private static int count(int[] codes) {
    return IntStream.of(codes).max().orElse(-1) + 1;
  }
}
