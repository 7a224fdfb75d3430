package dev.dkm.core.internal.train;

import dev.dkm.core.internal.preprocess.ColumnNames;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.core.internal.preprocess.Periodogram;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Writes a kernel for a time series: a trend, the cycles that the data shows, shorter swings, and
 * the other columns.
 */
final class TimeSeries {
  private static final int MOST_ROWS = 20_000;
  private static final int MOST_CYCLES = 2;

  private TimeSeries() {}

  /** As {@link Option#KERNEL} takes it. */
  static String kernel(Encoder encoder, Examples examples, String time) {
    double[] times = encoder.values(time, examples);
    List<Integer> rows =
        IntStream.range(0, times.length)
            .boxed()
            .filter(row -> !Double.isNaN(examples.target(row, 0)))
            .sorted(Comparator.comparingDouble(row -> -times[row]))
            .limit(MOST_ROWS)
            .toList();
    List<Double> cycles =
        new Periodogram(
                rows.stream().mapToDouble(row -> times[row]).toArray(),
                rows.stream().mapToDouble(row -> examples.target(row, 0)).toArray())
            .cycles();
    String t = "[" + escaped(time) + "]";
    List<String> terms = new ArrayList<>(List.of("rbf" + t));
    cycles.stream()
        .limit(MOST_CYCLES)
        .forEach(
            period ->
                terms.add(
                    String.format(Locale.ROOT, "rbf%s*periodic%s(period=%.6g)", t, t, period)));
    terms.addAll(List.of("rational-quadratic" + t, "matern32" + t));
    List<String> others =
        encoder.inputs().stream()
            .map(InputColumn::name)
            .filter(name -> !name.equals(time))
            .map(TimeSeries::escaped)
            .toList();
    if (!others.isEmpty()) {
      terms.add(
          "matern52[" + (others.size() > 20 ? ColumnNames.ALL : String.join(",", others)) + "]");
    }
    return String.join("+", terms);
  }

  private static String escaped(String name) {
    return name.replace(",", "\\,");
  }
}
