package dev.dkm.spark;

import static org.apache.spark.sql.functions.approx_count_distinct;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.floor;
import static org.apache.spark.sql.functions.least;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.shiftrightunsigned;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import java.math.BigInteger;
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
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;

/** A random order of a DataFrame's rows that depends on nothing but their contents and a seed. */
final class Shuffle {
  /** With fewer different rows, new ones will repeat them too. */
  private static final int FEWEST_DIFFERENT = 200;

  /** Different inputs for each different row, from which on the inputs tell the rows apart. */
  private static final double TELLING = 0.9;

  /** The share of different rows from which on copies are few. A rough count is off by 5%. */
  private static final double FEW_COPIES = 0.85;

  private static final double COUNTING_ERROR = 0.02;
  private static final int PARTS = 1 << 30;

  /** One task sorts about 2 to this power of bytes, if Spark's shuffles may have so many. */
  private static final int BUCKET_BITS = 25;

  private Shuffle() {}

  /**
   * The layout's columns in that order, in partitions that follow one another; then {@link
   * Numbering#placed}'s. The caller unpersists them. Where equal rows are copies, as a join makes
   * them, those at the end stay together, so that none is held out while its copy trains.
   *
   * @param group the column of ids whose rows stay together in the same way
   * @param heldOut the share at the end, for a number of rows
   */
  static Dataset<Row> cached(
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
    int buckets =
        Math.max(
            frame.sparkSession().sparkContext().defaultParallelism(),
            rows.queryExecution()
                .optimizedPlan()
                .stats()
                .sizeInBytes()
                .bigInteger()
                .shiftRight(BUCKET_BITS)
                .min(BigInteger.valueOf(SQLConf.get().numShufflePartitions()))
                .intValue());
    // The data is read only once. This order leaves copies side by side, which is harmless if they
    // are few.
    Dataset<Row> plain = sorted(rows, random.apply(lit(1)), other, buckets);
    boolean kept = false;
    try {
      Row rough = plain.agg(count(lit(1)), approx_count_distinct(contents)).first();
      kept = group.isEmpty() && rough.getLong(1) >= FEW_COPIES * rough.getLong(0);
      if (kept) {
        return plain;
      }
      Row counts =
          plain
              .agg(
                  count(lit(1)),
                  approx_count_distinct(contents, COUNTING_ERROR),
                  approx_count_distinct(
                      hash(sources, layout.inputs().sources().size(), 0), COUNTING_ERROR))
              .first();
      boolean copies =
          counts.getLong(1) >= FEWEST_DIFFERENT && counts.getLong(2) >= TELLING * counts.getLong(1);
      double last =
          copies || group.isPresent() ? 1.5 * heldOut.applyAsDouble(counts.getLong(0)) : 0;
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
      return sorted(
          rows,
          when(part.lt(last * PARTS), lit(Long.MAX_VALUE).minus(part))
              .otherwise(random.apply(copy)),
          other,
          buckets);
    } finally {
      if (!kept) {
        plain.unpersist();
      }
    }
  }

  /**
   * By one number that is worked out beforehand, since Spark sorts quickly only by its first key.
   * The keys are even, so their ranges need no sample.
   */
  private static Dataset<Row> sorted(Dataset<Row> rows, Column key, Column ties, int buckets) {
    Column bucket = least(lit(buckets - 1), floor(col("key").divide(0x1p62 / buckets))).cast("int");
    return Numbering.placed(
            rows.withColumn("key", key)
                .repartitionById(buckets, bucket)
                .sortWithinPartitions(col("key"), ties)
                .drop("key"))
        .persist();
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
