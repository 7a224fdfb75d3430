package dev.dkm.tables.column;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.WildValues;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Numbers that loggers and surveys write for a gap. */
public final class Sentinels {
  private static final Pattern NINES = Pattern.compile("-?9{3,}(\\.9+)?|-99(\\.9+)?");

  /** The values from which on a column is a measurement, and its lowest ones show a spacing. */
  private static final int MANY = 20;

  private Sentinels() {}

  /**
   * Those among a column's values: a run of nines far outside the others, or one repeated negative
   * whole number well below a measurement that is never negative.
   */
  public static Set<Double> in(ColumnText cells, double[] values) {
    DoubleSummaryStatistics all =
        Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    if (!(all.getMin() < 0 && all.getMin() % 1 == 0)
        && !isNines(all.getMin())
        && !isNines(all.getMax())) {
      return Set.of();
    }
    double[] distinct =
        Arrays.stream(values).filter(Double::isFinite).sorted().distinct().toArray();
    double[] rest =
        WildValues.of(Arrays.stream(distinct).filter(value -> !isNines(value)).toArray()).tame();
    Set<Double> found = new TreeSet<>();
    Arrays.stream(distinct)
        .filter(value -> rest.length > 2 && isFar(value, rest[0], rest[rest.length - 1]))
        .forEach(found::add);
    if (distinct.length > MANY
        && distinct[0] < 0
        && distinct[1] >= 0
        && distinct[1] - distinct[0] > distinct[MANY / 2] - distinct[1]
        && Arrays.stream(values).filter(value -> value == distinct[0]).count() > 2) {
      found.add(distinct[0]);
    }
    found.removeIf(value -> cells.isValue(spelled(value)));
    return found;
  }

  /** Whether a cell's value is a run of nines far outside a range, and the user has not kept it. */
  static boolean isGap(ColumnText cells, double value, double low, double high) {
    return isFar(value, low, high) && !cells.isValue(spelled(value));
  }

  private static boolean isFar(double value, double low, double high) {
    return (Math.max(low - value, value - high) > high - low || (value < 0 && low >= 0))
        && isNines(value);
  }

  /** Tells the user that some cells are gaps. */
  public static void note(ColumnText cells, double[] values, Set<Double> found, Listener listener) {
    for (double sentinel : found) {
      int[] rows =
          IntStream.range(0, values.length).filter(row -> values[row] == sentinel).toArray();
      listener.note(
          "Column '"
              + cells.name()
              + "' holds "
              + spelled(sentinel)
              + " in "
              + ColumnText.rows(rows.length)
              + cells.first(rows[0])
              + ", far from its other values, so it is read as a gap (--not-missing "
              + spelled(sentinel)
              + " keeps it).");
    }
  }

  private static boolean isNines(double value) {
    return Math.abs(value) >= 99 && NINES.matcher(spelled(value)).matches();
  }

  private static String spelled(double value) {
    return Column.of("", value).text(0);
  }
}
