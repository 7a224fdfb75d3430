package dev.dkm.spark;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.spark.internal.DistributedFit;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;

/**
 * Finds the rows of a regression that the rules for tables leave out. They are numbered by their
 * contents, which no retry changes.
 */
record Screening(Layout layout, List<String> skipped) implements Serializable {

  /**
   * The parts that are always judged. They cover the driver's sample, and beyond them only a label
   * far from all of theirs can do harm.
   */
  private static final int JUDGED = 10;

  private static final String PART = "part";

  Screening(Layout layout, Options options) {
    this(layout, List.copyOf(options.get(Option.SKIP_RULES).orElse(List.of())));
  }

  /** The ids among all numbered rows, of which the rules judge random parts. */
  List<Long> inParts(Dataset<Row> rows, long all, long parts) {
    Column label = functions.col(rows.columns()[rows.columns().length - 2]).cast("double");
    Dataset<Row> parted =
        rows.withColumn(
            PART, functions.floor(functions.col(Numbering.ID).multiply(parts).divide(all)));
    List<Row> ranges =
        parted.groupBy(PART).agg(functions.min(label), functions.max(label)).collectAsList();
    double low =
        Quantiles.median()
            .compute(ranges.stream().map(range -> Field.number(range.get(1))).toList());
    double high =
        Quantiles.median()
            .compute(ranges.stream().map(range -> Field.number(range.get(2))).toList());
    double margin = (high - low) / 2;
    List<Long> judged =
        ranges.stream()
            .filter(
                range ->
                    range.getLong(0) < JUDGED
                        || !(Field.number(range.get(1)) >= low - margin
                            && Field.number(range.get(2)) <= high + margin))
            .map(range -> range.getLong(0))
            .sorted()
            .toList();
    return parted
        .filter(functions.col(PART).isInCollection(judged))
        .repartitionById(
            judged.size(),
            functions
                .array_position(functions.lit(Longs.toArray(judged)), functions.col(PART))
                .minus(1)
                .cast("int"))
        .sortWithinPartitions(Numbering.ID)
        .drop(PART)
        .javaRDD()
        .mapPartitions(
            part -> among(Lists.newArrayList(part)).stream().map(Numbering::id).iterator())
        .collect();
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
        .map(Numbering::id)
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
