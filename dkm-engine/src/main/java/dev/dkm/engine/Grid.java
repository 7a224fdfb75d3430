package dev.dkm.engine;

/**
 * Slabs that lie at even steps down and across an array, of which a rectangle exists. It is reused.
 */
@SuppressWarnings("NullAway.Init") // Set before each use.
final class Grid<A> {
  A array;
  int at;
  int down;
  int across;
  int top;
  int bottom;
  int left;
  int right;

  /** A whole square. */
  Grid<A> square(A data, int start, int step, int side) {
    return image(data, side, side, step, 0, 0, side).shift(start);
  }

  /** A square of an image's positions, from a corner that may lie outside it. */
  Grid<A> image(A data, int height, int width, int slab, int y, int x, int side) {
    array = data;
    across = slab;
    down = width * slab;
    at = y * down + x * slab;
    top = Math.max(0, -y);
    bottom = Math.min(side, height - y);
    left = Math.max(0, -x);
    right = Math.min(side, width - x);
    return this;
  }

  private Grid<A> shift(int offset) {
    at += offset;
    return this;
  }
}
