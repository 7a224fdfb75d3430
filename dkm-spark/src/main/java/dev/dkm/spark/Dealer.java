package dev.dkm.spark;

import dev.dkm.api.InputException;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.Option;
import scala.Tuple2;

/**
 * Gives each of some partitions the rows of a span of ranks, in order. A span is cut into pieces of
 * whole bins, which are small enough to sort in memory.
 */
final class Dealer implements PartitionCoalescer, Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final int partitions;
  private final List<Piece> pieces = new ArrayList<>();

  /** For each bin, the first piece that needs its rows, and the number of those. */
  private final int[] firsts = new int[Census.BINS];

  private final int[] counts = new int[Census.BINS];

  /** The ranks from one up to another. */
  record Span(int from, int to) {}

  /** Of the so many rows that its bins have, it keeps those from one place up to another. */
  private record Piece(int partition, int rows, int from, int to) implements Serializable {}

  /** The spans rise and do not overlap. */
  Dealer(Census census, List<Span> spans) {
    partitions = spans.size();
    int[] starts = census.starts();
    int most = census.rowsPerBlock();
    for (int partition = 0, bin = 0; partition < partitions; partition++) {
      Span span = spans.get(partition);
      for (int from = span.from, to; from < span.to; from = to) {
        while (starts[bin + 1] <= from) {
          bin++;
        }
        int start = starts[bin];
        need(bin);
        while (starts[bin + 1] < span.to && starts[bin + 1] - start < most) {
          need(++bin);
        }
        to = Math.min(span.to, starts[bin + 1]);
        pieces.add(new Piece(partition, starts[bin + 1] - start, from - start, to - start));
      }
    }
  }

  int pieces() {
    return pieces.size();
  }

  /** From a partition for each piece to one for each span. */
  @Override
  public PartitionGroup[] coalesce(int most, RDD<?> parent) {
    PartitionGroup[] groups = new PartitionGroup[partitions];
    Arrays.setAll(groups, group -> new PartitionGroup(Option.empty()));
    for (Partition piece : parent.partitions()) {
      groups[pieces.get(piece.index()).partition].partitions().addOne(piece);
    }
    return groups;
  }

  /** A block's rows, by the pieces that need them. */
  Iterator<Tuple2<Integer, Block>> scattered(Block block) {
    int[] rows = new int[pieces.size()];
    int[] bytes = new int[pieces.size()];
    eachShare(
        block,
        (row, piece) -> {
          rows[piece]++;
          bytes[piece] += row.getSizeInBytes();
        });
    Block[] shares = new Block[rows.length];
    Arrays.setAll(shares, piece -> new Block(rows[piece], bytes[piece]));
    eachShare(block, (row, piece) -> shares[piece].add(row));
    return IntStream.range(0, shares.length)
        .filter(piece -> rows[piece] > 0)
        .mapToObj(piece -> new Tuple2<>(piece, shares[piece]))
        .iterator();
  }

  /** A piece's rows in order, from all of its shares. */
  List<UnsafeRow> gathered(int index, Iterator<Block> shares) {
    Piece piece = pieces.get(index);
    List<UnsafeRow> rows = new ArrayList<>(piece.rows);
    shares.forEachRemaining(share -> rows.addAll(share.rows()));
    if (rows.size() != piece.rows) {
      throw new InputException(
          "The DataFrame gave other rows when Spark had to read it again; save it to a file, and"
              + " train on that.");
    }
    // Sorting numbers, which end in the rows' places, leaves next to nothing for the slow
    // comparison.
    long places = 2L * Integer.highestOneBit(piece.rows) - 1;
    long[] order = new long[piece.rows];
    Arrays.setAll(order, place -> (Block.key(rows.get(place)) & ~places) | place);
    Arrays.sort(order);
    // A copy in that order is quicker to read than rows that lie all over.
    List<UnsafeRow> sorted =
        new ArrayList<>(
            Block.of(Arrays.stream(order).mapToObj(key -> rows.get((int) (key & places))).toList())
                .rows());
    sorted.sort(Block::compare);
    return sorted.subList(piece.from, piece.to);
  }

  private void eachShare(Block block, ObjIntConsumer<UnsafeRow> action) {
    for (UnsafeRow row : block.rows()) {
      int bin = Census.bin(Block.key(row));
      for (int piece = firsts[bin]; piece < firsts[bin] + counts[bin]; piece++) {
        action.accept(row, piece);
      }
    }
  }

  private void need(int bin) {
    if (counts[bin]++ == 0) {
      firsts[bin] = pieces.size();
    }
  }
}
