package dev.dkm.engine;

import dev.dkm.api.math.Shape;
import dev.dkm.engine.internal.compute.Compute;
import dev.dkm.engine.internal.compute.Multiplier;
import dev.dkm.engine.internal.compute.Operands;
import dev.dkm.engine.internal.compute.Panels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One thread's buffers. Data is laid out as [height, width, example, column], so that a line of a
 * tile of images is one matrix. The examples at one position are a slab.
 */
final class Frame<A> {
  final Compute<A> compute;
  final Multiplier<A> multiplier;
  final Panels<A> panels;
  final Operands<A> operands;
  final Grid<A> source = new Grid<>();
  final Grid<A> target = new Grid<>();

  /** The examples in the current tile. */
  int examples;

  /** That tile's place in its batch. */
  int tile;

  /** That of its first example. */
  int first;

  /** Where its sums go, in a pass that makes some. */
  @Nullable Totals totals;

  private final List<A> buffers;
  private final List<A> scratch = new ArrayList<>();
  private final int[] scratchSizes = new int[Scratch.values().length];
  private final Map<Integer, Frame<A>> helpers = new ConcurrentHashMap<>();

  /** The arrays that a step may use until it returns. */
  enum Scratch {
    FIRST,
    SECOND,
    THIRD,

    /**
     * What {@link GridTransform} and {@link ScaledSum} use, so that their callers keep the others.
     */
    INNER
  }

  Frame(Compute<A> compute, List<A> buffers) {
    this.compute = compute;
    this.buffers = buffers;
    this.multiplier = new Multiplier<>(compute);
    this.panels = new Panels<>(compute);
    this.operands = new Operands<>(compute);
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

  A scratch(Scratch which, int size) {
    if (scratchSizes[which.ordinal()] < size) {
      scratchSizes[which.ordinal()] = size;
      scratch.set(which.ordinal(), compute.allocate(size));
    }
    return scratch.get(which.ordinal());
  }

  /** The same buffers, with scratch for another of the {@link Workers}. */
  Frame<A> of(int worker) {
    return worker == 0
        ? this
        : helpers.computeIfAbsent(worker, key -> new Frame<>(compute, buffers));
  }
}
