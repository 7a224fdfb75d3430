package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The inducing points and the number of units in each stage of the pooled preset.
 *
 * @param examples how many a run must see before this size repays its cost
 */
record PooledSize(List<Integer> widths, List<Integer> units, double examples) {
  private static final List<PooledSize> LADDER =
      List.of(
          new PooledSize(List.of(32, 64, 96), List.of(1, 1, 2), 0),
          new PooledSize(List.of(32, 64, 128), List.of(1, 2, 2), 70_000),
          new PooledSize(List.of(32, 128, 128), List.of(1, 2, 2), 100_000),
          new PooledSize(List.of(64, 128, 256), List.of(2, 2, 2), 400_000),
          new PooledSize(List.of(64, 256, 256), List.of(3, 3, 3), 1_200_000));

  /** The largest that a run repays, given the examples that it would see at each size. */
  static PooledSize repaid(ToDoubleFunction<PooledSize> seen) {
    return LADDER.stream()
        .filter(size -> seen.applyAsDouble(size) >= size.examples)
        .reduce((smaller, larger) -> larger)
        .orElseThrow();
  }

  /** This size, with whatever the user has set in its place. */
  PooledSize overridden(Options options) {
    int scale = options.get(Option.SCALE).orElse(1);
    List<Integer> given = options.get(ConvPlugin.WIDTHS).orElse(widths);
    List<Integer> depths =
        options.get(ConvPlugin.UNITS).orElse(given.size() == units.size() ? units : List.of(2));
    if (given.isEmpty()
        || given.size() > 8
        || (depths.size() != 1 && depths.size() != given.size())) {
      throw new InputException(
          "--widths has %d stages and --units %d; give from 1 to 8 widths, and one number of units"
              + " or one for each.",
          given.size(), depths.size());
    }
    return new PooledSize(
        given.stream().map(width -> width * scale).toList(),
        depths.size() == 1 ? Collections.nCopies(given.size(), depths.get(0)) : depths,
        examples);
  }
}
