package dev.dkm.api.spi.learner;

/**
 * A large kernel matrix K. The library's threads share the work on it, and change no bit. For one
 * caller at a time.
 */
public interface KernelMatrix {

  /** About the memory that one of a size takes: its lower triangle, in blocks. */
  static double bytes(double size) {
    return 0.55 * size * size * Double.BYTES;
  }

  /** K times a matrix of so many columns, row by row. */
  double[] times(double[] x, int columns);

  /** The x with {@code (I + S K S) x = y}, where S is diagonal. It overwrites K with a factor. */
  double[] solve(double[] s, double[] y);

  /**
   * After {@link #solve}, the inverse of the first rows and columns of the Cholesky factor of
   * {@code I + S K S}, row by row.
   */
  double[] leadingInverse(int size);
}
