package dev.dkm.spark;

import static org.apache.spark.sql.functions.approx_count_distinct;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.shiftrightunsigned;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;

/** A random order of a DataFrame's rows that depends on nothing but their contents and a seed. */
final class Shuffle {
  /** With fewer different rows, new ones will repeat them too. */
  private static final int FEWEST_DIFFERENT = 200;

  /** Different inputs for each different row, from which on the inputs tell the rows apart. */
  private static final double TELLING = 0.9;

  /** The share of different rows from which on copies are few. */
  private static final double FEW_COPIES = 0.85;

  private static final double COUNTING_ERROR = 0.02;
  private static final int PARTS = 1 << 30;

  /** Beyond its share, so many rows in one bin are a pile of copies. */
  private static final int PILE = 1000;

  private Shuffle() {}

  /**
   * The layout's columns in that order. Where equal rows are copies, as a join makes them, those at
   * the end stay together, so that none is held out while its copy trains.
   *
   * @param group the column of ids whose rows stay together in the same way
   * @param heldOut the share at the end, for a number of rows
   */
  static KeyedRows of(
      Dataset<?> frame,
      Layout layout,
      Optional<String> group,
      int seed,
      LongToDoubleFunction heldOut) {
    List<StructField> sources = layout.sources();
    String[] names =
        IntStream.range(0, sources.size()).mapToObj(i -> "c" + i).toArray(String[]::new);
    Dataset<Row> rows = frame.select(layout.columns()).toDF(names);
    Column contents = hash(sources, sources.size(), 0);
    // A second hash parts the rows that share the first by chance.
    Column other = hash(sources, sources.size(), 1);
    Function<Column, Column> random =
        copy -> shiftrightunsigned(xxhash64(lit(seed), contents, copy), 2);
    if (group.isEmpty()) {
      // This order takes one reading. It leaves copies side by side, which is harmless if they are
      // few.
      KeyedRows plain = KeyedRows.of(rows.withColumn("key", random.apply(lit(1))));
      if (plain.census().different() >= FEW_COPIES * plain.count()
          && plain.census().fullestBin() < PILE + 2L * plain.count() / Census.BINS) {
        return plain;
      }
      plain.close();
    }
    Row counts =
        rows.agg(
                count(lit(1)),
                approx_count_distinct(contents, COUNTING_ERROR),
                approx_count_distinct(
                    hash(sources, layout.inputs().sources().size(), 0), COUNTING_ERROR))
            .first();
    boolean copies =
        counts.getLong(1) >= FEWEST_DIFFERENT && counts.getLong(2) >= TELLING * counts.getLong(1);
    double last = copies || group.isPresent() ? 1.5 * heldOut.applyAsDouble(counts.getLong(0)) : 0;
    Column together =
        group
            .map(
                name ->
                    col(
                        "c"
                            + (layout.inputs().sources().size()
                                + layout.others().stream()
                                    .map(Field::name)
                                    .toList()
                                    .indexOf(name))))
            .map(id -> when(id.isNull(), contents).otherwise(xxhash64(id)))
            .orElse(contents);
    Column part = pmod(xxhash64(lit(seed), together), lit(PARTS));
    Column copy = row_number().over(Window.partitionBy(contents, other).orderBy(lit(0)));
    Column key = random.apply(copy);
    // A part has a range of keys to itself, counted from the end. The other rows share what is
    // left.
    long width = Census.KEYS / PARTS;
    long ends = (long) Math.min(PARTS, Math.ceil(last * PARTS));
    return KeyedRows.of(
        rows.withColumn(
            "key",
            when(part.lt(ends), lit(PARTS - 1L).minus(part))
                .otherwise(
                    shiftrightunsigned(shiftrightunsigned(key, 32).multiply(PARTS - ends), 30))
                .multiply(width)
                .plus(key.mod(width))));
  }

  /** Of the first few columns. Spark's hash passes over a null, so each is made to count. */
  private static Column hash(List<StructField> sources, int columns, int salt) {
    return xxhash64(
        Stream.concat(
                Stream.of(lit(salt)),
                IntStream.range(0, columns)
                    .boxed()
                    .flatMap(
                        i -> {
                          Column cell = col("c" + i);
                          return Stream.of(
                              cell.isNull(),
                              sources.get(i).dataType() instanceof ArrayType
                                  ? transform(
                                      cell,
                                      entry -> coalesce(entry.cast("double"), lit(Double.NaN)))
                                  : cell);
                        }))
            .toArray(Column[]::new));
  }
}
