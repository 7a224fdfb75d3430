package dev.dkm.spark;

import com.google.common.collect.Iterators;
import dev.dkm.api.InputException;
import dev.dkm.spark.internal.Shard;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.storage.StorageLevel;
import scala.Option;

/**
 * Rows that are ordered by the key in their last cell. They are cached where they were read until
 * this is closed, and shuffled once, into pieces. Only those that are asked for are sorted.
 *
 * @param blocks the rows, in no order
 * @param pieces the same rows, with a partition for each of the dealer's pieces
 */
record KeyedRows(
    JavaRDD<Block> cached,
    JavaRDD<Block> blocks,
    JavaRDD<Block> pieces,
    Dealer dealer,
    List<DataType> types,
    Census census)
    implements AutoCloseable {
  private static final int MOST_ROWS = Integer.MAX_VALUE - 2 * Shard.GROUP;

  /** The ranks from one up to another. */
  record Span(int from, int to) {}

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
      Dealer dealer = new Dealer(census);
      return new KeyedRows(
          cached,
          cached,
          cached
              .flatMapToPair(dealer::scattered)
              .partitionBy(new HashPartitioner(dealer.pieces()))
              .values(),
          dealer,
          Stream.of(frame.schema().fields()).map(StructField::dataType).toList(),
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
    return new RowReader(types).row(census.first());
  }

  KeyedRows without(Collection<Long> keys) {
    JavaRDD<Block> left = filtered(blocks, keys, false);
    return new KeyedRows(cached, left, filtered(pieces, keys, false), dealer, types, census(left));
  }

  /** A row for each of some keys, in order. */
  List<Row> withKeys(Collection<Long> keys) {
    if (keys.isEmpty()) {
      return List.of();
    }
    TreeMap<Long, UnsafeRow> found = new TreeMap<>();
    filtered(blocks, keys, true).collect().stream()
        .flatMap(block -> block.rows().stream())
        .forEach(row -> found.merge(Block.key(row), row, BinaryOperator.minBy(Block::compare)));
    return found.values().stream().map(new RowReader(types)::row).toList();
  }

  /** In order. */
  List<Row> fetch(List<Span> spans) {
    return sorted(spans).mapPartitions(Block::packed).collect().stream()
        .flatMap(block -> block.rows().stream())
        .map(new RowReader(types)::row)
        .toList();
  }

  /** A partition for each span, in order. */
  JavaRDD<Row> dealt(List<Span> spans) {
    List<DataType> own = types;
    return sorted(spans).mapPartitions(rows -> Iterators.transform(rows, new RowReader(own)::row));
  }

  private JavaRDD<UnsafeRow> sorted(List<Span> spans) {
    int[] starts = census.starts();
    Hands hands =
        new Hands(spans.stream().map(span -> dealer.cuts(starts, span.from, span.to)).toList());
    JavaRDD<List<Block>> whole = pieces.glom();
    return whole
        .wrapRDD(whole.rdd().coalesce(spans.size(), false, Option.apply(hands), null))
        .mapPartitionsWithIndex(hands::rows, false);
  }

  private static JavaRDD<Block> filtered(
      JavaRDD<Block> blocks, Collection<Long> keys, boolean among) {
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

  /** Each partition's cuts. Two of them may read the same piece. */
  private record Hands(List<List<Cut>> cuts) implements PartitionCoalescer, Serializable {
    @Override
    public PartitionGroup[] coalesce(int most, RDD<?> parent) {
      PartitionGroup[] groups = new PartitionGroup[cuts.size()];
      for (int hand = 0; hand < groups.length; hand++) {
        groups[hand] = new PartitionGroup(Option.empty());
        for (Cut cut : cuts.get(hand)) {
          groups[hand].partitions().addOne(parent.partitions()[cut.piece()]);
        }
      }
      return groups;
    }

    Iterator<UnsafeRow> rows(int hand, Iterator<List<Block>> pieces) {
      return Iterators.concat(
          Iterators.transform(
              cuts.get(hand).iterator(), cut -> cut.gathered(pieces.next()).iterator()));
    }
  }
}
