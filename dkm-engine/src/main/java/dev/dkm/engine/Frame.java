package dev.dkm.engine;

import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Multiplier;
import dev.dkm.engine.internal.compute.Panels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One thread's buffers. Data is laid out as [height, width, example, column], so that a line of a
 * tile of images is one matrix.
 */
final class Frame<A> {
  final Compute<A> compute;
  final Multiplier<A> multiplier;
  final Panels<A> panels;
  final int[] termAt = new int[Compute.TERMS];
  final double[] termWeights = new double[Compute.TERMS];

  /** The examples in the current tile. */
  int examples;

  private final List<A> buffers;
  private final List<A> scratch = new ArrayList<>();
  private final int[] scratchSizes = new int[4];

  Frame(Compute<A> compute, List<A> buffers) {
    this.compute = compute;
    this.buffers = buffers;
    this.multiplier = new Multiplier<>(compute);
    this.panels = new Panels<>(compute);
    scratch.addAll(Collections.nCopies(scratchSizes.length, compute.allocate(0)));
  }

  static int rows(Shape shape, int examples) {
    return shape.kind() == Shape.Kind.DATA
        ? shape.height() * shape.width() * examples
        : shape.height();
  }

  int rows(Shape shape) {
    return rows(shape, examples);
  }

  A get(int slot) {
    return buffers.get(slot);
  }

  /** One of a few arrays that a step may use until it returns. */
  A scratch(int index, int size) {
    if (scratchSizes[index] < size) {
      scratchSizes[index] = size;
      scratch.set(index, compute.allocate(size));
    }
    return scratch.get(index);
  }
}
