package dev.dkm.spark;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.dkm.api.InputException;
import dev.dkm.spark.internal.Shard;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.storage.StorageLevel;
import scala.Function1;
import scala.Function2;
import scala.Option;

/**
 * Rows that are ordered by the key in their last cell. They are cached where they were read until
 * this is closed, and only those that are asked for are moved and sorted.
 */
record KeyedRows(JavaRDD<Block> cached, JavaRDD<Block> blocks, Reader reader, Census census)
    implements AutoCloseable {
  private static final int MOST_ROWS = Integer.MAX_VALUE - 2 * Shard.GROUP;

  /** Reads a DataFrame whose last column holds keys as {@link Census} takes them. */
  static KeyedRows of(Dataset<Row> frame) {
    JavaRDD<Block> cached =
        frame
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitions(rows -> Block.packed(Iterators.transform(rows, UnsafeRow.class::cast)))
            .persist(StorageLevel.MEMORY_AND_DISK());
    boolean counted = false;
    try {
      Census census = census(cached);
      counted = true;
      return new KeyedRows(
          cached,
          cached,
          new Reader(Stream.of(frame.schema().fields()).map(StructField::dataType).toList(), 0),
          census);
    } finally {
      if (!counted) {
        cached.unpersist(false);
      }
    }
  }

  static long key(Row row) {
    return row.getLong(row.size() - 1);
  }

  @Override
  public void close() {
    cached.unpersist(false);
  }

  int count() {
    return (int) census.count();
  }

  Row first() {
    return reader.rows(List.of(census.first()).iterator()).next();
  }

  /** With only the last cell before the key. */
  KeyedRows lastColumn() {
    return new KeyedRows(cached, blocks, new Reader(reader.types, reader.types.size() - 2), census);
  }

  KeyedRows without(Collection<Long> keys) {
    JavaRDD<Block> left = filtered(keys, false);
    return new KeyedRows(cached, left, reader, census(left));
  }

  /** A row for each of some keys, in order. */
  List<Row> withKeys(Collection<Long> keys) {
    if (keys.isEmpty()) {
      return List.of();
    }
    TreeMap<Long, UnsafeRow> found = new TreeMap<>();
    filtered(keys, true).collect().stream()
        .flatMap(block -> block.rows().stream())
        .forEach(row -> found.merge(Block.key(row), row, BinaryOperator.minBy(Block::compare)));
    return Lists.newArrayList(reader.rows(found.values().iterator()));
  }

  /** In order. */
  List<Row> fetch(List<Dealer.Span> spans) {
    Dealer dealer = new Dealer(census, spans);
    ListMultimap<Integer, Block> shares = ArrayListMultimap.create();
    blocks
        .flatMap(dealer::scattered)
        .collect()
        .forEach(share -> shares.put(share._1(), share._2()));
    return Lists.newArrayList(
        reader.rows(
            IntStream.range(0, dealer.pieces())
                .boxed()
                .flatMap(piece -> dealer.gathered(piece, shares.get(piece).iterator()).stream())
                .iterator()));
  }

  /** A partition for each span, in order. */
  JavaRDD<Row> dealt(List<Dealer.Span> spans) {
    Dealer dealer = new Dealer(census, spans);
    Reader own = reader;
    JavaRDD<Row> pieces =
        blocks
            .flatMapToPair(dealer::scattered)
            .partitionBy(new HashPartitioner(dealer.pieces()))
            .values()
            .mapPartitionsWithIndex(
                (piece, shares) -> own.rows(dealer.gathered(piece, shares).iterator()), false);
    return pieces.wrapRDD(pieces.rdd().coalesce(spans.size(), false, Option.apply(dealer), null));
  }

  /** Goes through the rows where they lie, in no order. */
  <T> JavaRDD<T> scan(FlatMapFunction<Iterator<Row>, T> task) {
    Reader own = reader;
    return blocks.mapPartitions(
        part ->
            task.call(
                own.rows(
                    Iterators.concat(
                        Iterators.transform(part, block -> block.rows().iterator())))));
  }

  private JavaRDD<Block> filtered(Collection<Long> keys, boolean among) {
    long[] sorted = keys.stream().mapToLong(key -> key).sorted().toArray();
    return blocks.map(
        block ->
            Block.of(
                block.rows().stream()
                    .filter(row -> (Arrays.binarySearch(sorted, Block.key(row)) >= 0) == among)
                    .toList()));
  }

  private static Census census(JavaRDD<Block> blocks) {
    // In a tree, since the driver would refuse a census from each of thousands of partitions.
    Census census =
        blocks
            .mapPartitions(part -> List.of(Census.of(part)).iterator())
            .treeAggregate(new Census(), Census::add, Census::add);
    if (census.count() == 0 || census.count() > MOST_ROWS) {
      throw new InputException(
          "The DataFrame has %d rows; give it from 2 to %d.", census.count(), MOST_ROWS);
    }
    return census;
  }

  /** Reads cells of these types, from one column on. */
  record Reader(List<DataType> types, int from) implements Serializable {
    Iterator<Row> rows(Iterator<UnsafeRow> stored) {
      List<Function2<SpecializedGetters, Object, Object>> cells =
          types.stream().map(type -> InternalRow.getAccessor(type, true)).toList();
      List<Function1<Object, Object>> values =
          types.stream().map(CatalystTypeConverters::createToScalaConverter).toList();
      return Iterators.transform(
          stored,
          own -> {
            Object[] row = new Object[types.size() - from];
            for (int j = from; j < types.size(); j++) {
              row[j - from] = values.get(j).apply(cells.get(j).apply(own, j));
            }
            return RowFactory.create(row);
          });
    }
  }
}
