package dev.dkm.advice;

import dev.dkm.api.math.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Picks rows from a pool, each given those before it and any that are under way. */
final class Batch {
  final List<Integer> chosen = new ArrayList<>();
  final List<Double> scores = new ArrayList<>();

  /** The pool's features. */
  private final Matrix x;

  private final int count;

  /** Each choice's share of the typical squared distance between two rows. */
  private final double reach;

  /** Each row's squared distance from the nearest that is chosen or under way. */
  private final double[] gaps;

  Batch(Matrix pool, int wanted, Optional<Matrix> pending) {
    this.x = pool;
    this.count = Math.min(wanted, pool.rows());
    this.reach =
        Double.MIN_NORMAL
            + IntStream.range(0, x.rows())
                    .mapToDouble(i -> squaredDistance(i, x.row((i + x.rows() / 2) % x.rows())))
                    .average()
                    .orElseThrow()
                / (wanted + pending.map(Matrix::rows).orElse(0));
    this.gaps = DoubleStream.generate(() -> Double.POSITIVE_INFINITY).limit(x.rows()).toArray();
    pending.ifPresent(rows -> IntStream.range(0, rows.rows()).forEach(row -> avoid(rows.row(row))));
  }

  /**
   * By what each is worth in futures whose rows from one on are the pool's, times its chance of
   * giving a result.
   */
  void believing(Futures futures, int first, double[] logChances) {
    while (chosen.size() < count) {
      // For one goal, a sure model would otherwise ask for the same row with other last digits.

      futures.measure(
          first
              + choose(
                  i -> futures.logValue(first + i) + logChances[i],
                  i -> futures.tradesOff() || gaps[i] >= reach / 25));
    }
  }

  /** With no covariance to go by, a choice lowers the worth of the rows that are near it. */
  void apart(double[] logValues) {
    while (chosen.size() < count) {
      choose(
          i -> logValues[i] + Math.log(Double.MIN_NORMAL - Math.expm1(-gaps[i] / reach)),
          i -> true);
    }
  }

  private int choose(IntToDoubleFunction logValue, IntPredicate isApart) {
    double[] values = IntStream.range(0, x.rows()).mapToDouble(logValue).toArray();
    Set<Integer> done = Set.copyOf(chosen);
    int next =
        IntStream.range(0, values.length)
            .filter(i -> !done.contains(i))
            .boxed()
            .max(
                Comparator.<Integer, Boolean>comparing(isApart::test)
                    .thenComparingDouble(i -> values[i]))
            .orElseThrow();
    chosen.add(next);
    scores.add(Math.exp(values[next]));
    avoid(x.row(next));
    return next;
  }

  private void avoid(double[] row) {
    Arrays.setAll(gaps, i -> Math.min(gaps[i], squaredDistance(i, row)));
  }

  private double squaredDistance(int i, double[] row) {
    double sum = 0;
    for (int j = 0; j < row.length; j++) {
      sum += (x.get(i, j) - row[j]) * (x.get(i, j) - row[j]);
    }
    return sum;
  }
}
