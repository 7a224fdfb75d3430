package dev.dkm.tables.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.spi.input.TableRule;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * For a sample of labelled rows, the label of each one's nearest neighbour. It shows which labels
 * the inputs tell apart.
 *
 * @param own each row's label, counted from 0
 * @param nearest that of the nearest other row
 * @param rival that of the nearest row with another label
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them.
record Neighbours(int[] own, int[] nearest, int[] rival) {
  private static final int MOST_ROWS = 600;
  private static final int MOST_COLUMNS = 32;
  private static final int ROWS_IN_BIN = 20;

  /** A column's level in each row, and how much it says of the labels. */
  private record Axis(Bins bins, int[] levels, double weight) {
    double distance(int a, int b) {
      return weight
          * (levels[a] == levels[b]
              ? 0
              : bins.ordered() && levels[a] * levels[b] > 0
                  ? Math.abs(levels[a] - levels[b]) * 2.0 / bins.count()
                  : 1);
    }
  }

  /** For labels from 0 to {@code count - 1}, and -1 for a row that has none. */
  static Neighbours of(TableRule.Case given, IntUnaryOperator label, int count) {
    int[] rows =
        IntStream.of(Cases.sample(given.table().rows(), 20 * MOST_ROWS))
            .filter(row -> label.applyAsInt(row) >= 0)
            .limit(MOST_ROWS)
            .toArray();
    int[] labels = IntStream.of(rows).map(label).toArray();
    List<Axis> axes =
        given.inputs().stream()
            .map(given::cells)
            .filter(cells -> !cells.isSerial())
            .map(
                cells -> {
                  Bins fine = Bins.of(cells, rows, 4);
                  return new Axis(
                      fine,
                      fine.at(rows),
                      association(
                          Bins.of(cells, rows, Math.min(ROWS_IN_BIN, 1 + rows.length / 4)),
                          rows,
                          labels,
                          count));
                })
            .sorted(Comparator.comparingDouble(axis -> -axis.weight))
            .limit(MOST_COLUMNS)
            .toList();
    int[] nearest = labels.clone();
    int[] rival = labels.clone();
    for (int a = 0; a < rows.length; a++) {
      double least = Double.POSITIVE_INFINITY;
      double leastOther = least;
      // Each starts elsewhere, so that ties fall on different rows.
      for (int step = 1; step < rows.length; step++) {
        int b = (a + step) % rows.length;
        double distance = 0;
        for (Axis axis : axes) {
          distance += axis.distance(a, b);
        }
        if (distance < least) {
          least = distance;
          nearest[a] = labels[b];
        }
        if (distance < leastOther && labels[b] != labels[a]) {
          leastOther = distance;
          rival[a] = labels[b];
        }
      }
    }
    return new Neighbours(labels, nearest, rival);
  }

  /**
   * By how many standard errors the rows with some labels share theirs with their neighbour more
   * often than chance would have it. Pairs of neighbours count once.
   */
  double likeness(IntPredicate which) {
    Multiset<Integer> sizes = HashMultiset.create(Ints.asList(own));
    double excess = 0;
    double variance = Double.MIN_NORMAL;
    for (int i = 0; i < own.length; i++) {
      if (which.test(own[i])) {
        double chance = (sizes.count(own[i]) - 1.0) / own.length;
        excess += (own[i] == nearest[i] ? 1 : 0) - chance;
        variance += 2 * chance * (1 - chance);
      }
    }
    return excess / Math.sqrt(variance);
  }

  /** The same for the correlation of the labels' numbers. */
  double correlation() {
    Scaling scaling = Scaling.of(IntStream.of(own).asDoubleStream().toArray());
    return IntStream.range(0, own.length)
            .mapToDouble(i -> scaling.encode(own[i]) * scaling.encode(nearest[i]))
            .sum()
        / Math.sqrt(2.0 * own.length);
  }

  /**
   * Chi-squared for each row, beyond chance. A little is added, since a column may matter only with
   * others.
   */
  private static double association(Bins bins, int[] rows, int[] labels, int count) {
    int[] levels = bins.at(rows);
    double[][] cells = new double[bins.count()][count];
    double[] byLevel = new double[bins.count()];
    double[] byLabel = new double[count];
    for (int i = 0; i < rows.length; i++) {
      cells[levels[i]][labels[i]]++;
      byLevel[levels[i]]++;
      byLabel[labels[i]]++;
    }
    double sum =
        -1
            - (Arrays.stream(byLevel).filter(size -> size > 0).count() - 1.0)
                * (count - 1)
                / rows.length;
    for (int i = 0; i < rows.length; i++) {
      sum += cells[levels[i]][labels[i]] / byLevel[levels[i]] / byLabel[labels[i]];
    }
    return 0.02 + Math.max(0, sum);
  }
}
