package dev.dkm.tables.trees;

import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.learner.Rows;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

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
    double[] totals = totals(leaves, count, pulls);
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

  /**
   * Asks a question at its best threshold between any two rows of the bins beside its cut, since
   * classes that part sharply lose most by the rows that a bin puts on the wrong side. Each row's
   * answer is appended to the number of its leaf.
   *
   * @return the threshold
   */
  double ask(Question question, Rows rows, int[] leaves, int count, double[] pulls) {
    BinnedColumn column = question.column;
    int[] near = column.beside(question.cut, leaves.length);
    double threshold = column.cuts()[question.cut];
    double[] x = new double[rows.width()];
    double[] values =
        IntStream.of(near)
            .mapToDouble(
                row -> {
                  rows.features(row, x);
                  return x[column.feature()];
                })
            .toArray();
    if (near.length > 0) {
      double[] totals = totals(leaves, count, pulls);
      tally(column, leaves, pulls, totals);
      double[] left = new double[totals.length];
      if (question.cut > 0) {
        System.arraycopy(sums, (question.cut - 1) * left.length, left, 0, left.length);
      }
      int[] order =
          IntStream.range(0, near.length)
              .boxed()
              .sorted(Comparator.comparingDouble(i -> values[i]))
              .mapToInt(i -> i)
              .toArray();
      double gain = 0;
      double most = Double.NEGATIVE_INFINITY;
      for (int k = 0; k + 1 < order.length; k++) {
        int row = near[order[k]];
        int at = 2 * leaves[row];
        gain -= gain(left[at], left[at + 1], totals, at);
        left[at] += pulls[2 * row];
        left[at + 1] += pulls[2 * row + 1];
        gain += gain(left[at], left[at + 1], totals, at);
        if (gain > most && values[order[k]] < values[order[k + 1]]) {
          most = gain;
          threshold = (float) ((values[order[k]] + values[order[k + 1]]) / 2) + 0f;
        }
      }
    }
    column.ask(question.cut, leaves);
    for (int i = 0; i < near.length; i++) {
      leaves[near[i]] = (leaves[near[i]] & ~1) | (values[i] > threshold ? 1 : 0);
    }
    return threshold;
  }

  private static double[] totals(int[] leaves, int count, double[] pulls) {
    double[] totals = new double[2 * count];
    for (int row = 0; row < leaves.length; row++) {
      totals[2 * leaves[row]] += pulls[2 * row];
      totals[2 * leaves[row] + 1] += pulls[2 * row + 1];
    }
    return totals;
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
      gain += gain(sums[at], sums[at + 1], totals, j);
    }
    return gain;
  }

  /** That of one leaf, given the slope and curvature on its left. */
  private static double gain(double left, double bend, double[] totals, int at) {
    double right = totals[at] - left;
    double below = bend + PRIOR;
    double above = totals[at + 1] - bend + PRIOR;
    return (left * left * above + right * right * below) / (below * above);
  }
}
