package dev.dkm.spark;

import com.google.common.collect.Iterators;
import dev.dkm.api.InputException;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.core.distributed.Shard;
import java.io.Serial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/**
 * A DataFrame's rows, numbered in the order of a hash of their contents. That shuffles them, and
 * gives each the same id however they were partitioned and however often a task is retried.
 */
final class ShuffledRows implements AutoCloseable {
  private static final int MOST_SAMPLED_ROWS = 20_000;
  private static final int MOST_SAMPLED_VALUES = 50_000_000;
  private static final int MOST_ROWS = Integer.MAX_VALUE - 2 * Shard.GROUP;

  /** Rows that are converted at a time; a whole number of groups. */
  private static final int CHUNK = 64 * Shard.GROUP;

  private final Layout layout;
  private final StructField label;
  private final JavaPairRDD<Row, Long> rows;
  final int count;

  ShuffledRows(org.apache.spark.sql.Dataset<?> frame, Layout layout, StructField label, int seed) {
    this.layout = layout;
    this.label = label;
    Column[] columns =
        Stream.of(layout.fields(), layout.sides(), List.of(label))
            .flatMap(List::stream)
            .map(field -> functions.col("`" + field.name().replace("`", "``") + "`"))
            .toArray(Column[]::new);
    rows =
        frame
            .select(columns)
            .orderBy(functions.xxhash64(functions.lit(seed), functions.xxhash64(columns)))
            .javaRDD()
            .zipWithIndex()
            .persist(StorageLevel.MEMORY_AND_DISK());
    long all = rows.count();
    if (all == 0 || all > MOST_ROWS) {
      close();
      throw new InputException("The DataFrame has %d rows; give it from 2 to %d.", all, MOST_ROWS);
    }
    count = (int) all;
  }

  /**
   * The first rows by id, which are a random sample; then, for classes, a row of each that they
   * lack.
   */
  Dataset sample(Task task) {
    Dataset one = layout.read(rows.keys().take(1), label);
    int values =
        one instanceof Images images ? images.shape().size() : 8 * ((Table) one).columns().size();
    List<Row> sample =
        new ArrayList<>(
            rows.keys()
                .take(Math.max(64, Math.min(MOST_SAMPLED_ROWS, MOST_SAMPLED_VALUES / values))));
    if (task == Task.CLASSIFICATION) {
      String name = label.name();
      int taken = sample.size();
      sample.addAll(
          rows
              .mapToPair(row -> new Tuple2<>(String.valueOf(row._1().<Object>getAs(name)), row))
              .reduceByKey((a, b) -> a._2() < b._2() ? a : b)
              .values()
              .filter(row -> row._2() >= taken)
              .take(MOST_SAMPLED_ROWS / 10)
              .stream()
              .sorted(Comparator.comparing(Tuple2::_2))
              .map(Tuple2::_1)
              .toList());
    }
    return layout.read(sample, label);
  }

  /** The rows dealt into cached shards. */
  JavaRDD<Shard> shards(byte[] preprocessing, int shards) {
    // The tasks must not capture this object.
    Layout reader = layout;
    StructField target = label;

    JavaRDD<Shard> dealt =
        rows.mapToPair(row -> new Tuple2<>(row._2(), row._1()))
            .repartitionAndSortWithinPartitions(new ByGroup(shards))
            .values()
            .mapPartitionsWithIndex(
                (index, part) -> {
                  Shard shard = new Shard(index, shards);
                  Iterators.partition(part, CHUNK)
                      .forEachRemaining(
                          chunk -> shard.add(reader.read(chunk, target), preprocessing));
                  return List.of(shard).iterator();
                },
                true)
            .persist(StorageLevel.MEMORY_AND_DISK());
    dealt.count();
    return dealt;
  }

  @Override
  public void close() {
    rows.unpersist(false);
  }

  private static final class ByGroup extends HashPartitioner {
    @Serial private static final long serialVersionUID = 1;

    ByGroup(int shards) {
      super(shards);
    }

    @Override
    public int getPartition(Object id) {
      return (int) ((Long) id / Shard.GROUP % numPartitions());
    }
  }
}
