package dev.dkm.spark;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.math.Quantiles;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.spark.internal.DistributedFit;
import java.io.Serializable;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/**
 * Finds the rows of a regression that the rules for tables leave out. It names them by their keys,
 * which no retry changes.
 */
record Screening(Layout layout, List<String> skipped) implements Serializable {

  /**
   * The parts that are always judged, which cover the driver's sample. A later one is judged only
   * if its labels reach well beyond a typical part's.
   */
  private static final int JUDGED = 10;

  Screening(Layout layout, Options options) {
    this(layout, List.copyOf(options.get(Option.SKIP_RULES).orElse(List.of())));
  }

  /** The keys among all rows, of which the rules judge about so many random parts. */
  List<Long> inParts(KeyedRows rows, Sweep sweep, int about) {
    int parts = Math.min(about, Census.BINS);
    double[] lows = new double[parts];
    double[] highs = new double[parts];
    Arrays.setAll(lows, part -> sweep.low(edge(part, parts), edge(part + 1, parts)));
    Arrays.setAll(highs, part -> sweep.high(edge(part, parts), edge(part + 1, parts)));
    double low = Quantiles.median().compute(lows);
    double high = Quantiles.median().compute(highs);
    double margin = (high - low) / 2;
    int[] starts = rows.census().starts();
    return rows.dealt(
            IntStream.range(0, parts)
                .filter(
                    part ->
                        part < JUDGED
                            || !(lows[part] >= low - margin && highs[part] <= high + margin))
                .mapToObj(
                    part ->
                        new KeyedRows.Span(
                            starts[edge(part, parts)], starts[edge(part + 1, parts)]))
                .toList())
        .mapPartitions(
            part -> among(Lists.newArrayList(part)).stream().map(KeyedRows::key).iterator())
        .collect();
  }

  /** A part's first bin. */
  private static int edge(int part, int parts) {
    return IntMath.divide(part * Census.BINS, parts, RoundingMode.UP);
  }

  /**
   * Among rows that fit on the driver. Subtotals show only in the DataFrame's own order, on which
   * nothing else may depend.
   */
  List<Long> onDriver(List<Row> given, List<Row> shuffled) {
    List<Row> totals =
        new Screening(layout, Stream.concat(skipped.stream(), Stream.of("slips")).toList())
            .among(given);
    Set<Row> gone = Set.copyOf(totals);
    Predicate<Row> isTotal =
        row ->
            gone.contains(
                RowFactory.create(IntStream.range(0, row.size() - 1).mapToObj(row::get).toArray()));
    return Stream.concat(
            shuffled.stream().filter(isTotal),
            among(shuffled.stream().filter(isTotal.negate()).toList()).stream())
        .map(KeyedRows::key)
        .toList();
  }

  private List<Row> among(List<Row> rows) {
    return rows.isEmpty()
        ? rows
        : DistributedFit.leftOut(
                layout.read(rows).table(),
                Options.target(layout.label()).with(Option.SKIP_RULES, skipped))
            .stream()
            .map(rows::get)
            .toList();
  }
}
