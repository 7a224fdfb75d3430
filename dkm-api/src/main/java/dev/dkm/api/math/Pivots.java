package dev.dkm.api.math;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The variances that are left in a covariance matrix as rows become known: a pivoted Cholesky
 * factorisation.
 */
public final class Pivots {
  private final Matrix covariance;
  private final double[] variances;
  private final List<double[]> factors = new ArrayList<>();

  /** Before any row is known. */
  public Pivots(Matrix covariance) {
    this.covariance = covariance;
    this.variances =
        IntStream.range(0, covariance.rows()).mapToDouble(i -> covariance.get(i, i)).toArray();
  }

  /** What is left of a row's. */
  public double variance(int row) {
    return Math.max(0, variances[row]);
  }

  /** The row with the most left. */
  public int largest() {
    return Picks.largest(variances);
  }

  /**
   * Takes a row for known, and returns how each row's mean moves for one standard deviation of that
   * one.
   */
  public double[] condition(int row) {
    double sd = Math.sqrt(variance(row) + 1e-9 * covariance.get(row, row) + Double.MIN_NORMAL);
    double[] factor =
        IntStream.range(0, variances.length)
            .mapToDouble(
                i ->
                    (covariance.get(i, row)
                            - factors.stream()
                                .mapToDouble(earlier -> earlier[i] * earlier[row])
                                .sum())
                        / sd)
            .toArray();
    factors.add(factor);
    Arrays.setAll(variances, i -> variances[i] - factor[i] * factor[i]);
    return factor.clone();
  }
}
