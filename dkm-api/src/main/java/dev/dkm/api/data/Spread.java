package dev.dkm.api.data;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * Where a column's training rows lie.
 *
 * @param values rising, in the feature's units; none for categories
 * @param shares of the rows nearest to each value, or of those in each category
 */
public record Spread(List<Double> values, List<Double> shares) {
  public static final Spread NONE = new Spread(List.of(), List.of());

  /** A column with more distinct values is summed up by this many. */
  public static final int MOST_VALUES = 33;

  /**
   * Quantiles in which a value that n rows share counts as the root of n, so that a column of
   * mostly zeros still shows its other values.
   */
  public static Spread of(double[] sorted) {
    int[] starts =
        IntStream.rangeClosed(0, sorted.length)
            .filter(i -> i == 0 || i == sorted.length || sorted[i] > sorted[i - 1])
            .toArray();
    int distinct = starts.length - 1;
    double[] mass = new double[distinct];
    for (int k = 0; k < distinct; k++) {
      mass[k] = (k == 0 ? 0 : mass[k - 1]) + Math.sqrt(starts[k + 1] - starts[k]);
    }
    double[] values =
        (distinct <= MOST_VALUES
                ? IntStream.range(0, distinct)
                : IntStream.range(0, MOST_VALUES)
                    .map(q -> Arrays.binarySearch(mass, mass[distinct - 1] * q / (MOST_VALUES - 1)))
                    .map(found -> Math.min(distinct - 1, found < 0 ? -found - 1 : found)))
            .mapToDouble(k -> sorted[starts[k]])
            .distinct()
            .toArray();
    double[] shares = new double[values.length];
    int nearest = 0;
    for (double value : sorted) {
      while (nearest + 1 < values.length && values[nearest + 1] - value < value - values[nearest]) {
        nearest++;
      }
      shares[nearest] += 1.0 / sorted.length;
    }
    return new Spread(
        Arrays.stream(values).boxed().toList(), Arrays.stream(shares).boxed().toList());
  }

  public double lowest() {
    return values.get(0);
  }

  public double highest() {
    return values.get(values.size() - 1);
  }

  /** The mean of a function over the rows. */
  public double mean(DoubleUnaryOperator f) {
    double mean = 0;
    for (int k = 0; k < values.size(); k++) {
      mean += shares.get(k) * f.applyAsDouble(values.get(k));
    }
    return mean;
  }

  /** The index of the value or category that a share of the rows lies below. */
  public int index(double share) {
    int index = 0;
    for (double below = shares.get(0); below < share && index + 1 < shares.size(); ) {
      below += shares.get(++index);
    }
    return index;
  }
}
