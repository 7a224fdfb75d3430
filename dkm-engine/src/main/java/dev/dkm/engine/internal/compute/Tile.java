package dev.dkm.engine.internal.compute;

/**
 * The arguments of one register tile: {@code c[i, j] = start[i, j] + sum over k of a[aAt +
 * offsets[k] + i * gap] b[bAt + k * width + j]}, in increasing k. It is reused, so that streaming
 * allocates nothing.
 */
@SuppressWarnings("NullAway.Init") // Set before each use.
public final class Tile<A> {
  A a;
  int aAt;
  int[] offsets;
  int from;
  int to;
  A b;
  int bAt;

  /**
   * Zeros, or c again. Fields of its own also keep the JIT from holding c's addresses through the
   * loop.
   */
  A start;

  int startAt;
  int startStep;
  A c;
  int cAt;
  int cStep;
  int rows;

  /** One or two vectors. */
  int width;
}
