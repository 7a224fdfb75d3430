package dev.dkm.engine.linalg;

import dev.dkm.api.InputException;
import dev.dkm.api.NumericalException;
import dev.dkm.api.internal.Structure;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.bytedeco.javacpp.Loader;

/** Factorisations of square row-major matrices, with a record of any jitter. For one thread. */
public final class Factoriser {
  /** Multiples of the mean diagonal to try. */
  private static final double[] JITTERS = {0, 1e-10, 1e-8, 1e-6, 1e-4};

  /** Below this size our own loops are as quick as LAPACK, which takes a while to load. */
  private static final int NATIVE_SIZE = 512;

  private static final int NATIVE_EIGEN = 64;
  private static final int LARGEST_PLAIN_EIGEN = 512;

  /** A build may have the classes, and another platform's binaries. */
  private static final boolean HAS_LAPACK =
      Factoriser.class.getResource("/org/bytedeco/openblas/global/openblas.class") != null
          && Factoriser.class.getResource(
                  "/org/bytedeco/openblas/" + Loader.Detector.getPlatform() + "/")
              != null;

  private final boolean lapack;
  private final Triangles triangles = new Triangles();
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
    return HAS_LAPACK ? "plain Java, and OpenBLAS for large matrices" : "plain Java";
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
      if (((lapack && n >= NATIVE_SIZE) ? Lapack.cholesky(chol, n) : triangles.cholesky(chol, n))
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
    } else {
      triangles.invertLower(a, inverse, n);
    }
  }

  /** Writes a row of eigenvalues, then a row for each eigenvector. */
  public static void eigen(double[] a, double[] result, int n) {
    if (HAS_LAPACK && n >= NATIVE_EIGEN) {
      Lapack.eigen(a, result, n);
    } else if (n <= LARGEST_PLAIN_EIGEN) {
      Jacobi.eigen(a, result, n);
    } else {
      throw new InputException(
          "An eigendecomposition of %d rows needs LAPACK; put ND4J and this platform's binaries on"
              + " the class path to train this model.",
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
}
