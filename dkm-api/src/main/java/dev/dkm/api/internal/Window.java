package dev.dkm.api.internal;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Shape;

/** A square window of odd size that slides over an image padded by {@code size / 2}. */
public record Window(int size, int stride) {
  public Window {
    if (size < 1 || size % 2 == 0 || stride < 1) {
      throw new InputException(
          "A window has size %d and stride %d; use an odd size and a stride of at least 1.",
          size, stride);
    }
  }

  /** The shape that sliding over {@code input} gives. */
  public Shape output(Shape input, int columns) {
    return Shape.image(
        (input.height() - 1) / stride + 1, (input.width() - 1) / stride + 1, columns);
  }

  /** The input coordinate under a tap of the window; it may lie in the padding. */
  public int source(int output, int tap) {
    return output * stride + tap - size / 2;
  }

  /** The first of an output's taps that lies inside the image. */
  public int firstTap(int output) {
    return Math.max(0, -source(output, 0));
  }

  /** The tap after the last that does. */
  public int endTap(int output, int extent) {
    return Math.min(size, extent - source(output, 0));
  }

  /** How many outputs from one on have whole windows, or 1 if it has not. */
  public int alike(int output, int extent) {
    return firstTap(output) > 0 ? 1 : Math.max(0, extent - source(output, size)) / stride + 1;
  }
}
