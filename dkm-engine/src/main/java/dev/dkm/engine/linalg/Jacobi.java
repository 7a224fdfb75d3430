package dev.dkm.engine.linalg;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The eigenvectors of a small symmetric matrix by cyclic rotations, for where LAPACK is absent.
 * Their signs decide how an image model starts, so a library's method would change the model that
 * an older run resumes to.
 */
final class Jacobi {
  private static final int MOST_SWEEPS = 60;

  private Jacobi() {}

  /** Writes a row of rising eigenvalues, then a row for each eigenvector. */
  static void eigen(double[] matrix, double[] result, int n) {
    double[] a = Arrays.copyOf(matrix, n * n);
    double[] vectors = new double[n * n];
    Arrays.setAll(vectors, i -> i % (n + 1) == 0 ? 1 : 0);
    double negligible = 1e-17 * Arrays.stream(a).map(Math::abs).max().orElse(0);
    boolean turned = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && turned; sweep++) {
      turned = false;
      for (int p = 0; p < n; p++) {
        for (int q = p + 1; q < n; q++) {
          if (Math.abs(a[p * n + q]) > negligible) {
            double theta = (a[q * n + q] - a[p * n + p]) / (2 * a[p * n + q]);
            double tangent =
                Math.copySign(1, theta) / (Math.abs(theta) + Math.sqrt(theta * theta + 1));
            rotate(a, p * n, q * n, 1, n, tangent);
            rotate(a, p, q, n, n, tangent);
            rotate(vectors, p * n, q * n, 1, n, tangent);
            a[p * n + q] = 0;
            a[q * n + p] = 0;
            turned = true;
          }
        }
      }
    }
    List<Integer> order =
        IntStream.range(0, n)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> a[i * n + i]))
            .toList();
    for (int i = 0; i < n; i++) {
      result[i] = a[order.get(i) * (n + 1)];
      System.arraycopy(vectors, order.get(i) * n, result, (i + 1) * n, n);
    }
  }

  private static void rotate(double[] a, int first, int second, int step, int n, double tangent) {
    double cosine = 1 / Math.sqrt(tangent * tangent + 1);
    for (int i = 0; i < n * step; i += step) {
      double x = a[first + i];
      a[first + i] = cosine * (x - tangent * a[second + i]);
      a[second + i] = cosine * (a[second + i] + tangent * x);
    }
  }
}
