package dev.dkm.spark;

import java.io.Serial;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * How many rows have their keys in each of some even bins. That ranks the rows without sorting
 * them.
 */
final class Census implements Serializable {
  /** Keys are spread evenly from 0 to this. */
  static final long KEYS = 1L << 62;

  static final int BINS = 1 << 15;

  @Serial private static final long serialVersionUID = 1;

  /** So many of the lowest keys tell the number of different ones to within about 2%. */
  private static final int LOWEST = 4096;

  private final long[] counts = new long[BINS];
  private final TreeSet<Long> lowest = new TreeSet<>();
  private long bytes;

  /** The first row in order, if there is any. */
  private Block first = new Block(0, 0);

  static Census of(Iterator<Block> blocks) {
    Census census = new Census();
    long limit = KEYS;
    while (blocks.hasNext()) {
      Block block = blocks.next();
      census.bytes += block.bytes();
      for (UnsafeRow row : block.rows()) {
        long key = Block.key(row);
        census.counts[bin(key)]++;
        if (key < limit) {
          census.offer(row);
          limit = census.offer(key);
        }
      }
    }
    return census;
  }

  static int bin(long key) {
    return (int) (key / (KEYS / BINS));
  }

  /** Takes in another's rows. */
  Census add(Census other) {
    IntStream.range(0, BINS).forEach(bin -> counts[bin] += other.counts[bin]);
    other.lowest.forEach(this::offer);
    other.first.rows().forEach(this::offer);
    bytes += other.bytes;
    return this;
  }

  long count() {
    return LongStream.of(counts).sum();
  }

  /** The rank of each bin's first row, and then the count. */
  int[] starts() {
    int[] starts = new int[BINS + 1];
    IntStream.range(0, BINS).forEach(bin -> starts[bin + 1] = starts[bin] + (int) counts[bin]);
    return starts;
  }

  long fullestBin() {
    return LongStream.of(counts).max().orElseThrow();
  }

  /** About how many keys differ. */
  double different() {
    return lowest.size() < LOWEST ? lowest.size() : (LOWEST - 1.0) * KEYS / lowest.last();
  }

  int rowsPerBlock() {
    return (int) (1 + Block.BYTES * count() / bytes);
  }

  UnsafeRow first() {
    return first.rows().get(0);
  }

  private void offer(UnsafeRow row) {
    if (first.rows().isEmpty() || Block.compare(row, first()) < 0) {
      first = Block.of(List.of(row));
    }
  }

  /** Returns the key from which on none is among the lowest. */
  private long offer(long key) {
    lowest.add(key);
    if (lowest.size() > LOWEST) {
      lowest.pollLast();
    }
    return lowest.size() < LOWEST ? KEYS : lowest.last();
  }
}
