package dev.dkm.api.spi.input;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * For each term, the values that have it: the sparse matrix X with a row for each value, by
 * columns. Immutable.
 */
public final class TermIndex {
  /**
   * An open hash table, of which at most half is taken. A slot's entries lie from its start to the
   * next slot's.
   */
  private long[] keys = new long[16];

  private int[] starts = new int[keys.length + 1];
  private boolean[] taken = new boolean[keys.length];
  private final int[] owners;
  private final float[] weights;
  private final int size;

  /** Indexes some values' terms. */
  public TermIndex(List<Terms> values) {
    size = values.size();
    int distinct = 0;
    for (Terms value : values) {
      for (int i = 0; i < value.size(); i++) {
        distinct += count(value.key(i), 1) ? 1 : 0;
        if (2 * distinct > keys.length) {
          grow();
        }
      }
    }
    for (int slot = 0; slot < keys.length; slot++) {
      starts[slot + 1] += starts[slot];
    }
    owners = new int[starts[keys.length]];
    weights = new float[owners.length];
    for (int owner = size - 1; owner >= 0; owner--) {
      Terms value = values.get(owner);
      for (int i = 0; i < value.size(); i++) {
        int at = --starts[slot(value.key(i))];
        owners[at] = owner;
        weights[at] = (float) value.weight(i);
      }
    }
  }

  /** Adds a value's inner product with each of those that are indexed. */
  public void addProducts(Terms value, double[] into) {
    for (int i = 0; i < value.size(); i++) {
      int slot = slot(value.key(i));
      double weight = value.weight(i);
      for (int at = starts[slot], end = starts[slot + 1]; at < end; at++) {
        into[owners[at]] += weight * weights[at];
      }
    }
  }

  /**
   * {@code X' a} for a matrix with a row for each value, as a function that adds another value's
   * product with it to a row.
   */
  public BiConsumer<Terms, double[]> weighted(double[] a, int columns) {
    double[] sums = new double[Math.multiplyExact(keys.length, columns)];
    for (int slot = 0; slot < keys.length; slot++) {
      collect(slot, a, columns, sums, slot * columns);
    }
    return (value, into) -> {
      for (int i = 0; i < value.size(); i++) {
        for (int c = 0, from = slot(value.key(i)) * columns; c < columns; c++) {
          into[c] += value.weight(i) * sums[from + c];
        }
      }
    };
  }

  /** {@code X X' a}, row by row. */
  public double[] gramTimes(double[] a, int columns) {
    double[] result = new double[size * columns];
    double[] sum = new double[columns];
    for (int slot = 0; slot < keys.length; slot++) {
      if (taken[slot]) {
        Arrays.fill(sum, 0);
        collect(slot, a, columns, sum, 0);
        for (int c = 0; c < columns; c++) {
          for (int at = starts[slot], end = starts[slot + 1]; at < end; at++) {
            result[owners[at] * columns + c] += weights[at] * sum[c];
          }
        }
      }
    }
    return result;
  }

  private void collect(int slot, double[] a, int columns, double[] into, int first) {
    for (int c = 0; c < columns; c++) {
      double sum = 0;
      for (int at = starts[slot], end = starts[slot + 1]; at < end; at++) {
        sum += weights[at] * a[owners[at] * columns + c];
      }
      into[first + c] = sum;
    }
  }

  /** Returns whether the key is new. */
  private boolean count(long key, int times) {
    int slot = slot(key);
    boolean fresh = !taken[slot];
    taken[slot] = true;
    keys[slot] = key;
    starts[slot] += times;
    return fresh;
  }

  private void grow() {
    long[] old = keys;
    int[] counts = starts;
    keys = new long[4 * old.length];
    starts = new int[keys.length + 1];
    taken = new boolean[keys.length];
    for (int slot = 0; slot < old.length; slot++) {
      if (counts[slot] > 0) {
        count(old[slot], counts[slot]);
      }
    }
  }

  /** The key's, or else an empty one. */
  private int slot(long key) {
    int slot = (int) key & (keys.length - 1);
    while (taken[slot] && keys[slot] != key) {
      slot = (slot + 1) & (keys.length - 1);
    }
    return slot;
  }
}
