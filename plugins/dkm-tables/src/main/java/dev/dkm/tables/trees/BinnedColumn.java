package dev.dkm.tables.trees;

import com.google.common.primitives.Ints;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A feature cut at its quantiles. Only the rows outside its fullest bin are listed, so an indicator
 * costs no more than its ones.
 *
 * @param cuts rising; a row's bin is the number of them that it exceeds
 * @param rows those that are not in the bin {@code usual}
 * @param bins the bin of each of those
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them.
record BinnedColumn(int feature, double[] cuts, int usual, int[] rows, byte[] bins) {
  static final int MOST_BINS = 64;

  /**
   * Features are read in blocks of this many values, so that a wide table is never dense all at
   * once.
   */
  private static final int BLOCK = 1 << 22;

  /** The features that vary. One that only points to a raw value has no order to cut. */
  static List<BinnedColumn> of(Rows rows) {
    List<Feature> features =
        rows.columns().stream().flatMap(column -> column.features().stream()).toList();
    List<BinnedColumn> all = new ArrayList<>();
    double[] row = new double[rows.width()];
    int each = Math.max(1, BLOCK / rows.size());
    for (int first = 0; first < row.length; first += each) {
      double[][] values = new double[Math.min(each, row.length - first)][rows.size()];
      for (int i = 0; i < rows.size(); i++) {
        rows.features(i, row);
        for (int j = 0; j < values.length; j++) {
          values[j][i] = row[first + j];
        }
      }
      for (int j = 0; j < values.length; j++) {
        if (features.isEmpty() || features.get(first + j).role() != Feature.Role.INDEX) {
          all.add(of(first + j, values[j]));
        }
      }
    }
    return all.stream().filter(column -> column.cuts.length > 0).toList();
  }

  private static BinnedColumn of(int feature, double[] values) {
    double[] cuts = cuts(values);
    int[] bins =
        Arrays.stream(values)
            .mapToInt(
                value -> {
                  int found = Arrays.binarySearch(cuts, value);
                  return found < 0 ? ~found : found;
                })
            .toArray();
    int[] sizes = new int[cuts.length + 1];
    for (int bin : bins) {
      sizes[bin]++;
    }
    int usual = Ints.indexOf(sizes, Ints.max(sizes));
    int[] rows = IntStream.range(0, bins.length).filter(row -> bins[row] != usual).toArray();
    byte[] own = new byte[rows.length];
    for (int i = 0; i < own.length; i++) {
      own[i] = (byte) bins[rows[i]];
    }
    return new BinnedColumn(feature, cuts, usual, rows, own);
  }

  /**
   * Halfway between neighbours, in float32. A value that n rows share counts as the root of n, so
   * that a column of mostly zeros keeps its detail.
   */
  private static double[] cuts(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    int[] ends = IntStream.range(1, sorted.length).filter(i -> sorted[i] > sorted[i - 1]).toArray();
    double[] mass = new double[ends.length + 1];
    for (int k = 0; k < ends.length; k++) {
      mass[k + 1] = mass[k] + Math.sqrt(ends[k] - (k == 0 ? 0 : ends[k - 1]));
    }
    double step = mass[ends.length] / (MOST_BINS - 1.5);
    return IntStream.range(0, ends.length)
        .filter(k -> ends.length < MOST_BINS || (int) (mass[k + 1] / step) > (int) (mass[k] / step))
        .mapToDouble(k -> (float) ((sorted[ends[k] - 1] + sorted[ends[k]]) / 2) + 0f)
        .distinct()
        .toArray();
  }

  /**
   * The rows of the two bins beside a cut; none if each value has a bin, or if these are far fuller
   * than an even share.
   */
  int[] beside(int cut, int size) {
    if (cuts.length < MOST_BINS / 2) {
      return new int[0];
    }
    boolean listed = usual != cut && usual != cut + 1;
    BitSet near = new BitSet(size);
    near.set(0, size, !listed);
    for (int i = 0; i < rows.length; i++) {
      if ((bins[i] == cut || bins[i] == cut + 1) == listed) {
        near.flip(rows[i]);
      }
    }
    return near.cardinality() > 8L * size / MOST_BINS ? new int[0] : near.stream().toArray();
  }

  /** Appends each row's answer, of whether it exceeds a cut, to the number of its leaf. */
  void ask(int cut, int[] leaves) {
    int most = usual > cut ? 1 : 0;
    for (int row = 0; row < leaves.length; row++) {
      leaves[row] = 2 * leaves[row] + most;
    }
    for (int i = 0; i < rows.length; i++) {
      leaves[rows[i]] = (leaves[rows[i]] & ~1) | ((cut - bins[i]) >>> 31);
    }
  }
}
