package dev.dkm.tables.trees;

import dev.dkm.api.math.KeyedRandom;
import java.util.Arrays;
import java.util.List;

/** Finds the one question that best splits all of a tree's leaves. For one thread. */
final class Questions {
  /** Added to a leaf's curvature, so that one of few rows moves little. */
  static final double PRIOR = 3;

  /**
   * The share of the columns that a level tries, and the most that they may cost, in columns that
   * are full.
   */
  private static final double SHARE = 0.5;

  private static final double BUDGET = 24;

  /** What scoring a bin costs, in rows. */
  private static final int BIN_COST = 16;

  /** A row exceeds a cut of a column. */
  record Question(BinnedColumn column, int cut) {}

  private final List<BinnedColumn> columns;
  private final double chance;

  /** A slope and a curvature for each bin and leaf. */
  private final double[] sums = new double[(2 * BinnedColumn.MOST_BINS) << Forest.DEPTH];

  Questions(List<BinnedColumn> columns, int rows) {
    this.columns = columns;
    double cost =
        columns.stream()
            .mapToDouble(column -> column.rows().length + BIN_COST * column.cuts().length)
            .sum();
    this.chance =
        Math.min(
            columns.size() <= 2 ? 1 : SHARE,
            BUDGET * (rows + BIN_COST * BinnedColumn.MOST_BINS) / cost);
  }

  /**
   * The best by the Newton gain, among a random share of the columns.
   *
   * @param pulls each row's slope and then its curvature
   */
  Question best(int[] leaves, int count, double[] pulls, KeyedRandom random) {
    double[] totals = new double[2 * count];
    for (int row = 0; row < leaves.length; row++) {
      totals[2 * leaves[row]] += pulls[2 * row];
      totals[2 * leaves[row] + 1] += pulls[2 * row + 1];
    }
    BinnedColumn sure = columns.get(random.nextInt(columns.size()));
    Question best = new Question(sure, 0);
    double most = Double.NEGATIVE_INFINITY;
    for (BinnedColumn column : columns) {
      if (random.nextDouble() < chance || column.feature() == sure.feature()) {
        tally(column, leaves, pulls, totals);

        for (int cut = 0; cut < column.cuts().length; cut++) {
          double gain = gain(cut, totals);
          if (gain > most) {
            most = gain;
            best = new Question(column, cut);
          }
        }
      }
    }
    return best;
  }

  /** Leaves, for each bin and leaf, the sums over that bin and those below it. */
  private void tally(BinnedColumn column, int[] leaves, double[] pulls, double[] totals) {
    int width = totals.length;
    int end = width * (column.cuts().length + 1);
    Arrays.fill(sums, 0, end, 0);
    int[] rows = column.rows();
    byte[] bins = column.bins();
    for (int i = 0; i < rows.length; i++) {
      int row = rows[i];
      int at = bins[i] * width + 2 * leaves[row];
      sums[at] += pulls[2 * row];
      sums[at + 1] += pulls[2 * row + 1];
    }
    for (int at = width; at < end; at++) {
      sums[at] += sums[at - width];
    }
    for (int from = column.usual() * width; from < end - width; from += width) {
      for (int j = 0; j < width; j++) {
        sums[from + j] += totals[j] - sums[end - width + j];
      }
    }
  }

  private double gain(int cut, double[] totals) {
    double gain = 0;
    for (int j = 0, at = cut * totals.length; j < totals.length; j += 2, at += 2) {
      double left = sums[at];
      double right = totals[j] - left;
      double below = sums[at + 1] + PRIOR;
      double above = totals[j + 1] - sums[at + 1] + PRIOR;
      gain += (left * left * above + right * right * below) / (below * above);
    }
    return gain;
  }
}
