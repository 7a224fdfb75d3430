package dev.dkm.spark;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Gives rows an id in a last column, without taking them out of Spark's own formats. */
final class Numbering {
  static final String ID = "id";
  private static final String PART = "part";

  /** Those of Spark's rising ids that count within a partition. */
  private static final long WITHIN = (1L << 33) - 1;

  private Numbering() {}

  /** With each row's partition, and its place there. */
  static Dataset<Row> placed(Dataset<Row> rows) {
    return rows.withColumn(ID, functions.monotonically_increasing_id().bitwiseAND(WITHIN))
        .withColumn(PART, functions.spark_partition_id());
  }

  /** Those rows, numbered from 0 in their order. */
  static Dataset<Row> numbered(Dataset<Row> placed) {
    List<Row> sizes = placed.groupBy(PART).count().collectAsList();
    long[] starts = new long[2 + sizes.stream().mapToInt(size -> size.getInt(0)).max().orElse(0)];
    sizes.forEach(size -> starts[size.getInt(0) + 1] = size.getLong(1));
    Arrays.parallelPrefix(starts, Long::sum);
    return placed
        .withColumn(
            ID, functions.col(ID).plus(functions.get(functions.lit(starts), functions.col(PART))))
        .drop(PART);
  }

  /** Without some ids, and with no gap where they were. */
  static Dataset<Row> without(Dataset<Row> numbered, List<Long> ids) {
    long[] gone = ids.stream().mapToLong(id -> id).sorted().toArray();
    UDF1<Long, Long> closed =
        id -> {
          int place = Arrays.binarySearch(gone, id);
          return place >= 0 ? -1 : id - ~place;
        };
    return numbered
        .withColumn(ID, functions.udf(closed, DataTypes.LongType).apply(functions.col(ID)))
        .filter(functions.col(ID).geq(0));
  }

  static long id(Row row) {
    return row.getLong(row.size() - 1);
  }
}
