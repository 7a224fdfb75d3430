package dev.dkm.core.internal.preprocess;

import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows with more rows after them. A row with an unknown value could be any of the training rows in
 * that column, so it is predicted several times, with typical values from across the column's
 * spread.
 */
public final class StandIns extends RowsView {
  private static final int EACH = 16;

  private final Rows examples;

  /** The rows that have stand-ins, in rising order. */
  private final int[] unknown;

  /** For each input, the order of its values, so that two unknown cells of a row vary apart. */
  private final List<int[]> orders;

  private StandIns(Rows examples, int[] unknown) {
    super(examples, examples.size() + EACH * unknown.length, row -> source(examples, unknown, row));
    this.examples = examples;
    this.unknown = unknown;
    this.orders =
        unknown.length == 0
            ? List.of()
            : IntStream.range(0, examples.columns().size())
                .mapToObj(input -> KeyedRandom.of(input, "stand-ins").permutation(EACH))
                .toList();
  }

  public static StandIns of(Rows examples) {
    return new StandIns(
        examples,
        IntStream.range(0, examples.size())
            .filter(row -> !examples.unknown(row).isEmpty())
            .toArray());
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
    return source(examples, unknown, row);
  }

  @Override
  public void features(int row, double[] into) {
    int source = source(row);
    examples.features(source, into);
    List<InputColumn> inputs = columns();
    for (int input = 0, at = 0;
        source != row && input < inputs.size();
        at += inputs.get(input++).width()) {
      if (examples.unknown(source).contains(input)) {
        double[] typical =
            inputs
                .get(input)
                .typical((orders.get(input)[(row - examples.size()) % EACH] + 0.5) / EACH);
        System.arraycopy(typical, 0, into, at, typical.length);
      }
    }
  }

  private static int source(Rows examples, int[] unknown, int row) {
    return row < examples.size() ? row : unknown[(row - examples.size()) / EACH];
  }
}
