package dev.dkm.spark;

import dev.dkm.api.InputException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Part of one of a {@link Dealer}'s pieces: of the so many rows in a run of its bins, those from
 * one place up to another.
 */
record Cut(int piece, int firstBin, int endBin, int rows, int from, int to)
    implements Serializable {
  /** Its rows in order, from all of the piece's shares. */
  List<UnsafeRow> gathered(List<Block> shares) {
    List<UnsafeRow> found = new ArrayList<>(rows);
    int bytes = 0;
    for (Block share : shares) {
      for (UnsafeRow row : share.rows()) {
        int bin = Census.bin(Block.key(row));
        if (bin >= firstBin && bin < endBin) {
          found.add(row);
          bytes += row.getSizeInBytes();
        }
      }
    }
    if (found.size() != rows) {
      throw new InputException(
          "The DataFrame gave other rows when Spark had to read it again; save it to a file, and"
              + " train on that.");
    }
    // Sorting numbers, which end in the rows' places, leaves next to nothing for the slow
    // comparison.
    long places = 2L * Integer.highestOneBit(rows) - 1;
    long[] order = new long[rows];
    Arrays.setAll(order, place -> (Block.key(found.get(place)) & ~places) | place);
    Arrays.sort(order);
    // A copy in that order is quicker to read than rows that lie all over.
    Block copy = new Block(rows, bytes);
    for (long key : order) {
      copy.add(found.get((int) (key & places)));
    }
    List<UnsafeRow> sorted = new ArrayList<>(copy.rows());
    sorted.sort(Block::compare);
    return sorted.subList(from, to);
  }
}
