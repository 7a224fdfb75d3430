package dev.dkm.engine.linalg;

import dev.dkm.api.internal.Structure;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Computes;
import dev.dkm.engine.internal.compute.Multiplier;
import dev.dkm.engine.internal.compute.Panels;
import java.util.Arrays;

/**
 * Cholesky factors and their inverses in plain Java, a block of rows at a time: one product brings
 * in the rows above, and the block then finishes row by row. For one thread.
 */
final class Triangles {
  private final Compute<double[]> compute = Computes.float64();
  private final Multiplier<double[]> multiplier = new Multiplier<>(compute);
  private final Panels<double[]> above = new Panels<>(compute);
  private double[] product = {};

  /**
   * Replaces a lower triangle by its factor, or returns false. Each column of L is built as a row
   * of the upper triangle.
   */
  boolean cholesky(double[] a, int n) {
    for (int first = 0; first < n; first += block(n)) {
      int rows = Math.min(block(n), n - first);
      multiplier
          .left(a, n, first, true)
          .multiply(
              first,
              rows,
              0,
              first,
              above.view(a, first, n, first, n - first, Structure.FULL),
              product(n),
              0,
              false);
      for (int j = first; j < first + rows; j++) {
        for (int i = j, at = (j - first) * (n - first) - first; i < n; i++) {
          a[j * n + i] = a[i * n + j] - product[at + i];
        }
        for (int k = first; k < j; k++) {
          compute.accumulate(a, k * n + j, -a[k * n + j], a, j * n + j, n - j);
        }
        if (!(a[j * n + j] > 0)) {
          return false;
        }
        double root = Math.sqrt(a[j * n + j]);
        double scale = 1 / root;
        for (int i = j + 1; i < n; i++) {
          a[j * n + i] *= scale;
          a[i * n + j] = a[j * n + i];
        }
        a[j * n + j] = root;
      }
    }
    Factoriser.triangle(a, a, n, Structure.LOWER, 1);
    return true;
  }

  void invertLower(double[] a, double[] inverse, int n) {
    Arrays.fill(inverse, 0, n * n, 0);
    for (int first = 0; first < n; first += block(n)) {
      int rows = Math.min(block(n), n - first);
      multiplier
          .left(a, n, n, false)
          .multiply(
              first * n,
              rows,
              0,
              first,
              above.view(inverse, 0, n, first, first, Structure.LOWER),
              product(n),
              0,
              false);
      for (int i = first; i < first + rows; i++) {
        double scale = 1 / a[i * n + i];
        compute.accumulate(product, (i - first) * first, -scale, inverse, i * n, first);
        for (int k = first; k < i; k++) {
          compute.accumulate(inverse, k * n, -a[i * n + k] * scale, inverse, i * n, k + 1);
        }
        inverse[i * n + i] = scale;
      }
    }
  }

  /** A matrix that overflows the cache is read less often with taller blocks. */
  private static int block(int n) {
    return n <= 512 ? 8 : 32;
  }

  private double[] product(int n) {
    if (product.length < block(n) * n + Compute.SLACK) {
      product = compute.allocate(block(n) * n);
    }
    return product;
  }
}
