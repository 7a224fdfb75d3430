package dev.dkm.core.internal.model;

import dev.dkm.api.math.Matrix;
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

  public Pivots(Matrix covariance) {
    this.covariance = covariance;
    this.variances =
        IntStream.range(0, covariance.rows()).mapToDouble(i -> covariance.get(i, i)).toArray();
  }

  public double variance(int row) {
    return Math.max(0, variances[row]);
  }

  public int largest() {
    return EnsemblePredictions.likeliest(variances);
  }

  public void condition(int row) {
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
  }
}
