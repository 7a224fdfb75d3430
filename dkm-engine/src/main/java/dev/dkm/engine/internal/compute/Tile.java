package dev.dkm.engine.internal.compute;

/**
 * The arguments of one panel of a product: {@code c[i, j] = start[i, j] + sum over k of a[aAt + i *
 * aStep + offsets[k]] b[bAt + k * bStep + j]}, in increasing k. It is reused, so that streaming
 * allocates nothing.
 */
@SuppressWarnings("NullAway.Init") // Set before each use.
final class Tile<A> {
  A a;
  int aAt;
  int aStep;
  int[] offsets;

  /** The range of k, which is not empty. */
  int from;

  int to;

  /** 1, as a variable. */
  int one = 1;

  A b;
  int bAt;
  int bStep;

  /**
   * Zeros, or c again. A branch in its place would have the JIT discard its code when first taken.
   */
  A start;

  int startAt;
  int startStep;
  A c;
  int cAt;
  int cStep;

  /** A multiple of the routine's height. */
  int rows;

  /** Those that are wanted. The rest of the last vector may be written too. */
  int columns;
}
