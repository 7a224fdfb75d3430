package dev.dkm.advice;

import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.learner.Rows;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A few rows that stand for all, so that a rare kind of row has one of its own, and no more weight
 * than it has in the data.
 *
 * @param shares add up to 1
 */
record Background(Matrix features, List<Double> shares) {
  private static final int MOST_JUDGED = 1024;

  /**
   * Of the training rows, or of made-up ones if the model holds none. Each is the middle one of
   * some with like predictions.
   */
  static Background of(OpenModel model, int count) {
    Rows rows =
        model
            .heldRows()
            .or(() -> model.decode(model.schema().madeUp(MOST_JUDGED)))
            .map(model::encode)
            .map(Background::thinned)
            .orElse(null);
    if (rows == null) {
      return new Background(model.schema().madeUp(count), Collections.nCopies(count, 1.0 / count));
    }
    Predictions predictions = model.predict(rows);
    List<double[]> outputs =
        IntStream.range(0, rows.size())
            .mapToObj(
                row ->
                    model.schema().task() == Task.CLASSIFICATION
                        ? predictions.probabilities(row)
                        : IntStream.range(0, model.schema().targets().size())
                            .mapToDouble(target -> predictions.estimate(row, target).mean())
                            .toArray())
            .toList();

    double[] units =
        IntStream.range(0, outputs.get(0).length)
            .mapToDouble(
                j ->
                    Double.MIN_NORMAL
                        + Scaling.of(outputs.stream().mapToDouble(own -> own[j]).toArray()).sd())
            .toArray();
    // A large group is split though it is alike, since its rows differ in their inputs.
    PriorityQueue<Group> groups =
        new PriorityQueue<>(
            Comparator.comparingDouble(
                group -> group.rows.length < 2 ? 0 : -group.rows.length * (group.spread + 0.5)));
    groups.add(Group.of(IntStream.range(0, rows.size()).toArray(), outputs, j -> units[j]));
    while (groups.size() < Math.min(count, rows.size())) {
      groups.remove().halves().forEach(half -> groups.add(Group.of(half, outputs, j -> units[j])));
    }
    List<Group> sorted = groups.stream().sorted(Comparator.comparingInt(Group::middle)).toList();
    return new Background(
        rows.select(sorted.stream().mapToInt(Group::middle).toArray()).features(),
        sorted.stream().map(group -> (double) group.rows.length / rows.size()).toList());
  }

  /** Evenly across the target's range. */
  private static Rows thinned(Rows rows) {
    int[] sorted =
        Ranks.highest(
            IntStream.range(0, rows.size()).mapToDouble(row -> -rows.target(row, 0)).toArray(),
            rows.size());
    int size = Math.min(MOST_JUDGED, sorted.length);
    return rows.select(
        IntStream.range(0, size)
            .map(i -> sorted[(int) ((i + 0.5) * sorted.length / size)])
            .toArray());
  }

  /** Some rows, with their offsets from their mean in the output in which they differ most. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them.
  private record Group(int[] rows, double[] offsets, double spread) {
    static Group of(int[] rows, List<double[]> outputs, IntToDoubleFunction units) {
      return IntStream.range(0, outputs.get(0).length)
          .mapToObj(
              j -> {
                double[] values =
                    IntStream.of(rows).mapToDouble(row -> outputs.get(row)[j]).toArray();
                Scaling own = Scaling.of(values);
                return new Group(
                    rows,
                    Arrays.stream(values).map(value -> value - own.mean()).toArray(),
                    own.sd() / units.applyAsDouble(j));
              })
          .max(Comparator.comparingDouble(Group::spread))
          .orElseThrow();
    }

    int middle() {
      return rows[
          Ranks.highest(Arrays.stream(offsets).map(offset -> -Math.abs(offset)).toArray(), 1)[0]];
    }

    /** On either side of the mean. */
    Stream<int[]> halves() {
      int[] order = IntStream.of(Ranks.highest(offsets, rows.length)).map(i -> rows[i]).toArray();
      int above = (int) Arrays.stream(offsets).filter(offset -> offset > 0).count();
      int cut = above == 0 || above == rows.length ? rows.length / 2 : above;
      return Stream.of(Arrays.copyOf(order, cut), Arrays.copyOfRange(order, cut, order.length));
    }
  }
}
