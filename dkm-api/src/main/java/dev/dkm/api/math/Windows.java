package dev.dkm.api.math;

import dev.dkm.api.InputException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.internal.Window;

/** Differentiable operations across the positions of an image. */
public final class Windows {
  private Windows() {}

  /**
   * Correlates an image with filters, after padding it with {@code size / 2} zeros.
   *
   * @param filters shared; each row is one filter, laid out as [size, size, input columns]
   */
  public static Expr convolve(Expr image, Expr filters, int size, int stride) {
    Window window = new Window(size, stride);
    int taps = size * size * data(image).columns();
    if (!filters.shape().isShared() || filters.columns() != taps) {
      throw new InputException("The filters are %s; give each %d columns.", filters.shape(), taps);
    }
    return Node.with(
        Op.CONVOLVE,
        window.output(image.shape(), filters.shape().height()),
        window,
        image,
        filters);
  }

  /** The mean over each window, counting only positions inside the image. */
  public static Expr mean(Expr image, int size, int stride) {
    Window window = new Window(size, stride);
    return Node.with(
        Op.WINDOW_MEAN, window.output(data(image).shape(), image.columns()), window, image);
  }

  /**
   * Each column's largest entry in squares that do not overlap; those at the far edges may be cut
   * short. At a tie the derivative is the first entry's.
   */
  public static Expr max(Expr image, int size) {
    return Node.with(Op.MAX_POOL, strided(image, size, image.columns()), size, image);
  }

  /**
   * The square that starts at every {@code stride}th position, as a row laid out as [size, size,
   * columns]. The last line and column repeat past the edge. It has no derivative, so it serves for
   * an input layer.
   */
  public static Expr patches(Expr image, int size, int stride) {
    if (size < 1) {
      throw new InputException("A patch has size %d; use at least 1.", size);
    }
    return Node.with(
        Op.PATCHES, strided(image, stride, size * size * image.columns()), stride, image);
  }

  /** The mean over all positions: one row for each example. */
  public static Expr pool(Expr image) {
    int positions = data(image).shape().height() * image.shape().width();
    return positions == 1
        ? image
        : Node.of(Op.POOL, Shape.row(image.columns()), image).div(positions);
  }

  /** Each example's one row, repeated at every position of an image. */
  public static Expr spread(Expr row, int height, int width) {
    if (!row.shape().equals(Shape.row(row.columns()))) {
      throw new InputException(
          "Cannot spread %s; pool it to one row for each example.", row.shape());
    }
    return Node.of(Op.SPREAD, Shape.image(height, width, row.columns()), row);
  }

  private static Shape strided(Expr image, int stride, int columns) {
    return new Window(1, stride).output(data(image).shape(), columns);
  }

  static Expr data(Expr a) {
    if (a.shape().kind() != Shape.Kind.DATA) {
      throw new InputException("Expected a data matrix, not %s.", a.shape());
    }
    return a;
  }
}
