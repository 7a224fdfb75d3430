package dev.dkm.engine.linalg;

import dev.dkm.api.NumericalException;
import java.util.Arrays;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas;

/**
 * The OpenBLAS that ND4J ships, called directly. Our row-major lower triangle is LAPACK's
 * column-major upper one, so nothing is transposed.
 */
final class Lapack {
  private static final int LAYOUT = openblas.LAPACK_COL_MAJOR;

  static {
    useOneThread();
  }

  private Lapack() {}

  /** OpenBLAS's threads would compete with ours, and their number changes its rounding. */
  private static void useOneThread() {
    Loader.load(openblas.class);
    openblas.blas_set_num_threads(1);
  }

  static boolean cholesky(double[] a, int n) {
    return openblas.LAPACKE_dpotrf_work(LAYOUT, (byte) 'U', n, a, n) == 0;
  }

  static void invertLower(double[] a, int n) {
    check(
        openblas.LAPACKE_dtrtri_work(LAYOUT, (byte) 'U', (byte) 'N', n, a, n),
        "a triangular matrix is singular");
  }

  static void eigen(double[] a, double[] result, int n) {
    double[] vectors = Arrays.copyOf(a, n * n);
    double[] values = new double[n];
    check(
        openblas.LAPACKE_dsyevd(LAYOUT, (byte) 'V', (byte) 'U', n, vectors, n, values),
        "an eigendecomposition failed");
    System.arraycopy(values, 0, result, 0, n);
    System.arraycopy(vectors, 0, result, n, n * n);
  }

  private static void check(int status, String problem) {
    if (status != 0) {
      throw new NumericalException(problem);
    }
  }
}
