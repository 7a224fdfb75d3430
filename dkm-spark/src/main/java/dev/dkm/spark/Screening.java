package dev.dkm.spark;

import com.google.common.collect.Streams;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.spark.internal.DistributedFit;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/**
 * Finds the rows of a regression that the rules for tables leave out. They are known by their
 * contents, which no retry changes.
 */
record Screening(Layout layout, List<String> skipped) implements Serializable {
  Screening(Layout layout, Options options) {
    this(layout, List.copyOf(options.get(Option.SKIP_RULES).orElse(List.of())));
  }

  /** Among all rows, of which the rules judge random parts. */
  List<Row> inParts(JavaPairRDD<Row, Long> rows, long parts) {
    return rows.groupBy(row -> row._2() % parts)
        .flatMap(
            part ->
                among(
                        Streams.stream(part._2())
                            .sorted(Comparator.comparing(Tuple2::_2))
                            .map(Tuple2::_1)
                            .toList())
                    .iterator())
        .collect();
  }

  /**
   * Among rows that fit on the driver. Subtotals show only in the DataFrame's own order, on which
   * nothing else may depend.
   */
  List<Row> onDriver(List<Row> given, List<Row> shuffled) {
    List<Row> totals =
        new Screening(layout, Stream.concat(skipped.stream(), Stream.of("slips")).toList())
            .among(given);
    Set<Row> gone = Set.copyOf(totals);
    return Stream.concat(
            totals.stream(),
            among(shuffled.stream().filter(row -> !gone.contains(row)).toList()).stream())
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
