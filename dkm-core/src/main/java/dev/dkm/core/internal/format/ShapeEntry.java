package dev.dkm.core.internal.format;

import dev.dkm.api.math.Shape;

/** One example's shape; a table's row is 1 by 1. */
public record ShapeEntry(int height, int width, int columns) {
  public static ShapeEntry of(Shape shape) {
    return new ShapeEntry(shape.height(), shape.width(), shape.columns());
  }

  public Shape toShape() {
    return Shape.image(height, width, columns);
  }
}
