package dev.dkm.engine.linalg;

import dev.dkm.api.InputException;
import dev.dkm.api.NumericalException;
import dev.dkm.api.internal.Structure;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Computes;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Factorisations of square row-major matrices, with a record of any jitter. For one thread. */
public final class Factoriser {
  /** Multiples of the mean diagonal to try. */
  private static final double[] JITTERS = {0, 1e-10, 1e-8, 1e-6, 1e-4};

  /** Below this size a call to LAPACK costs more than it saves. */
  private static final int NATIVE_SIZE = 48;

  private static final int LARGEST_PLAIN_EIGEN = 512;

  private static final boolean HAS_LAPACK =
      Factoriser.class.getResource("/org/bytedeco/openblas/global/openblas.class") != null;

  private final boolean lapack;
  private double largestJitter;
  private String jitterPlace = "";

  private Factoriser(boolean lapack) {
    this.lapack = lapack;
  }

  /** Plain Java, which finished models use so that they predict alike with or without ND4J. */
  public static Factoriser plain() {
    return new Factoriser(false);
  }

  /** LAPACK if it is on the class path. */
  public static Factoriser fastest() {
    return new Factoriser(HAS_LAPACK);
  }

  /** The name of what {@link #fastest} uses. */
  public static String backend() {
    return HAS_LAPACK ? Lapack.version() : "plain Java";
  }

  /** What to tell the user, if jitter was needed. */
  public Optional<String> jitterReport() {
    return largestJitter == 0
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "Added jitter of up to %.0e times the mean diagonal to factorise %s.",
                largestJitter,
                jitterPlace));
  }

  public void cholesky(double[] a, double[] chol, int n, String place) {
    double mean = 0;
    for (int i = 0; i < n; i++) {
      mean += a[i * n + i] / n;
    }
    for (double jitter : JITTERS) {
      triangle(a, chol, n, Structure.LOWER, 1);
      for (int i = 0; i < n; i++) {
        chol[i * n + i] += jitter * mean;
      }
      if (((lapack && n >= NATIVE_SIZE) ? Lapack.cholesky(chol, n) : factor(chol, n))
          && Double.isFinite(chol[n * n - 1])) {
        if (jitter > largestJitter) {
          largestJitter = jitter;
          jitterPlace = place;
        }
        return;
      }
    }
    boolean finite = Arrays.stream(a, 0, n * n).allMatch(Double::isFinite);
    throw new NumericalException(
        "the matrix of "
            + place
            + (finite ? " is not positive definite" : " holds NaN or infinity"));
  }

  public void invertLower(double[] a, double[] inverse, int n) {
    if (lapack && n >= NATIVE_SIZE) {
      triangle(a, inverse, n, Structure.LOWER, 1);
      Lapack.invertLower(inverse, n);
      return;
    }
    Compute<double[]> compute = Computes.float64();
    Arrays.fill(inverse, 0, n * n, 0);
    for (int i = 0; i < n; i++) {
      double scale = 1 / a[i * n + i];
      for (int k = 0; k < i; k++) {
        compute.accumulate(inverse, k * n, -a[i * n + k] * scale, inverse, i * n, k + 1);
      }
      inverse[i * n + i] = scale;
    }
  }

  /** Writes a row of eigenvalues, then a row for each eigenvector. */
  public static void eigen(double[] a, double[] result, int n) {
    if (HAS_LAPACK) {
      Lapack.eigen(a, result, n);
    } else if (n <= LARGEST_PLAIN_EIGEN) {
      Jacobi.eigen(a, result, n);
    } else {
      throw new InputException(
          "An eigendecomposition of %d rows needs LAPACK; put ND4J back on the class path to train"
              + " this model.",
          n);
    }
  }

  /** Copies a triangle, weights its diagonal and zeroes the rest. */
  public static void triangle(
      double[] a, double[] out, int n, Structure part, double diagonalWeight) {
    for (int i = 0, row = 0; i < n; i++, row += n) {
      if (part == Structure.LOWER) {
        System.arraycopy(a, row, out, row, i);
        Arrays.fill(out, row + i + 1, row + n, 0);
      } else {
        Arrays.fill(out, row, row + i, 0);
        System.arraycopy(a, row + i + 1, out, row + i + 1, n - i - 1);
      }
      out[row + i] = a[row + i] * diagonalWeight;
    }
  }

  /** Builds each column of L as a row of the unused upper triangle, where it is contiguous. */
  private static boolean factor(double[] a, int n) {
    Compute<double[]> compute = Computes.float64();
    for (int j = 0; j < n; j++) {
      for (int i = j + 1; i < n; i++) {
        a[j * n + i] = a[i * n + j];
      }
      for (int k = 0; k < j; k++) {
        compute.accumulate(a, k * n + j, -a[j * n + k], a, j * n + j, n - j);
      }
      if (!(a[j * n + j] > 0)) {
        return false;
      }
      double root = Math.sqrt(a[j * n + j]);
      for (int i = j + 1; i < n; i++) {
        a[j * n + i] /= root;
        a[i * n + j] = a[j * n + i];
      }
      a[j * n + j] = root;
    }
    triangle(a, a, n, Structure.LOWER, 1);
    return true;
  }
}
