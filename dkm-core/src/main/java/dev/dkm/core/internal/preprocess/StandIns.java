package dev.dkm.core.internal.preprocess;

import dev.dkm.engine.KeyedRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Examples with more rows after them. A row with a gap or a category that training never saw could
 * be any of the training rows in that column, so it is predicted several times, with values from
 * across the column's spread.
 */
public final class StandIns implements ExampleSource {
  private static final int EACH = 16;

  private final List<InputColumn> inputs;
  private final Examples examples;

  /** The rows that have stand-ins, in rising order. */
  private final int[] unknown;

  /** For each input, the order of its values, so that two unknown cells of a row vary apart. */
  private final List<int[]> orders;

  public StandIns(Encoder encoder, Examples examples) {
    this.inputs = encoder.inputs();
    this.examples = examples;
    BitSet any = new BitSet();
    examples.unseen().forEach(any::or);
    this.unknown = any.stream().toArray();
    this.orders =
        any.isEmpty()
            ? List.of()
            : IntStream.range(0, inputs.size())
                .mapToObj(input -> KeyedRandom.of(input, "stand-ins").permutation(EACH))
                .toList();
  }

  public int size() {
    return examples.size() + EACH * unknown.length;
  }

  /** The rows to predict in place of one of the examples: most often itself alone. */
  public int[] of(int row) {
    int found = Arrays.binarySearch(unknown, row);
    return found < 0
        ? new int[] {row}
        : IntStream.range(0, EACH).map(k -> examples.size() + EACH * found + k).toArray();
  }

  /** The example that a row stands for. */
  public int source(int row) {
    return row < examples.size() ? row : unknown[(row - examples.size()) / EACH];
  }

  @Override
  public void features(int row, double[] into) {
    int source = source(row);
    examples.features(source, into);
    for (int input = 0, at = 0;
        source != row && input < inputs.size();
        at += inputs.get(input++).width()) {
      if (examples.unseen().get(input).get(source)) {
        inputs
            .get(input)
            .standIn((orders.get(input)[(row - examples.size()) % EACH] + 0.5) / EACH, into, at);
      }
    }
  }

  @Override
  public void targets(int row, double[] into) {
    examples.targets(source(row), into);
  }

  @Override
  public double side(int row, int index) {
    return examples.side(source(row), index);
  }
}
