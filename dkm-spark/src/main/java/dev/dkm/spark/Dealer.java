package dev.dkm.spark;

import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.Tuple2;

/** Deals rows into pieces of whole bins, which are small enough to sort in memory. */
final class Dealer implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** Each bin's piece. */
  private final int[] pieces = new int[Census.BINS];

  Dealer(Census census) {
    int[] starts = census.starts();
    int most = census.rowsPerBlock();
    for (int bin = 1, first = 0; bin < Census.BINS; bin++) {
      boolean full = starts[bin] - starts[first] >= most;
      pieces[bin] = pieces[bin - 1] + (full ? 1 : 0);
      first = full ? bin : first;
    }
  }

  int pieces() {
    return pieces[Census.BINS - 1] + 1;
  }

  /** A block's rows, by their pieces. */
  Iterator<Tuple2<Integer, Block>> scattered(Block block) {
    List<UnsafeRow> all = block.rows();
    int[] rows = new int[pieces()];
    int[] bytes = new int[rows.length];
    for (UnsafeRow row : all) {
      int piece = pieces[Census.bin(Block.key(row))];
      rows[piece]++;
      bytes[piece] += row.getSizeInBytes();
    }
    int[] filled = IntStream.range(0, rows.length).filter(piece -> rows[piece] > 0).toArray();
    Block[] shares = new Block[rows.length];
    for (int piece : filled) {
      shares[piece] = new Block(rows[piece], bytes[piece]);
    }
    for (UnsafeRow row : all) {
      shares[pieces[Census.bin(Block.key(row))]].add(row);
    }
    return IntStream.of(filled).mapToObj(piece -> new Tuple2<>(piece, shares[piece])).iterator();
  }

  /**
   * Where the rows from one rank up to another lie, in order.
   *
   * @param starts as {@link Census#starts}, of the rows that the pieces still hold
   */
  List<Cut> cuts(int[] starts, int from, int to) {
    List<Cut> cuts = new ArrayList<>();
    for (int rank = from, bin = 0; rank < to; rank = starts[bin]) {
      while (starts[bin + 1] <= rank) {
        bin++;
      }
      int first = bin;
      while (starts[bin] < to && pieces[bin] == pieces[first]) {
        bin++;
      }
      int start = starts[first];
      cuts.add(
          new Cut(
              pieces[first],
              first,
              bin,
              starts[bin] - start,
              rank - start,
              Math.min(to, starts[bin]) - start));
    }
    return cuts;
  }
}
