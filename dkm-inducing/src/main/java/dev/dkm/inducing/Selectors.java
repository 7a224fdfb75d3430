package dev.dkm.inducing;

import dev.dkm.api.math.Matrix;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Ways to choose the rows at which inducing inputs start. */
final class Selectors {
  private Selectors() {}

  static Matrix random(Matrix candidates, int count, RandomGenerator random) {
    return rows(candidates, random.ints(0, candidates.rows()).distinct().limit(count).toArray());
  }

  /** Each next row is drawn in proportion to its squared distance from those chosen. */
  static Matrix kMeans(Matrix candidates, int count, RandomGenerator random) {
    double[][] x = candidates.toRows();
    double[] nearest = new double[x.length];
    Arrays.fill(nearest, 1);
    int[] chosen = new int[count];
    for (int k = 0; k < count; k++) {
      double left = random.nextDouble() * Arrays.stream(nearest).sum();
      for (int i = 0; i < nearest.length && left >= 0; i++) {
        chosen[k] = nearest[i] > 0 ? i : chosen[k];
        left -= nearest[i];
      }
      for (int i = 0; i < nearest.length; i++) {
        double distance = distance(x[i], x[chosen[k]]);
        nearest[i] = k == 0 ? distance : Math.min(nearest[i], distance);
      }
    }
    return rows(candidates, chosen);
  }

  /** A pivoted Cholesky factorisation of the RBF kernel at unit length scale. */
  static Matrix greedyVariance(Matrix candidates, int count, RandomGenerator random) {
    double[][] x = candidates.toRows();
    int n = x.length;
    double[] variance = new double[n];
    Arrays.fill(variance, 1);
    double[][] factor = new double[count][n];
    int[] chosen = new int[count];
    for (int k = 0; k < count; k++) {
      int pivot =
          k == 0
              ? random.nextInt(n)
              : IntStream.range(0, n)
                  .reduce((a, b) -> variance[b] > variance[a] ? b : a)
                  .orElseThrow();
      double[] column = factor[k];
      Arrays.setAll(column, i -> Math.exp(-distance(x[i], x[pivot]) / 2));
      for (int earlier = 0; earlier < k; earlier++) {
        double weight = factor[earlier][pivot];
        for (int i = 0; i < n; i++) {
          column[i] -= weight * factor[earlier][i];
        }
      }
      double root = Math.sqrt(Math.max(variance[pivot], 0) + 1e-9);
      for (int i = 0; i < n; i++) {
        column[i] /= root;
        variance[i] -= column[i] * column[i];
      }
      variance[pivot] = Double.NEGATIVE_INFINITY;
      chosen[k] = pivot;
    }
    return rows(candidates, chosen);
  }

  /** The mean squared difference between two rows. */
  private static double distance(double[] a, double[] b) {
    double sum = 0;
    for (int j = 0; j < a.length; j++) {
      sum += (a[j] - b[j]) * (a[j] - b[j]);
    }
    return sum / a.length;
  }

  private static Matrix rows(Matrix x, int[] rows) {
    return Matrix.of(rows.length, x.columns(), (i, j) -> x.get(rows[i], j));
  }
}
