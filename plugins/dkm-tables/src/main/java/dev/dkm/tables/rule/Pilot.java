package dev.dkm.tables.rule;

import dev.dkm.api.data.Scaling;
import dev.dkm.api.spi.input.TableRule;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A rough additive model that wild targets do not move: boosting on binned columns, with clipped
 * errors.
 */
final class Pilot {
  private static final int MOST_ROWS = 2000;
  private static final int MOST_CELLS = 200_000;
  private static final int ROWS_IN_BIN = 8;
  private static final int ROUNDS = 30;

  /** Errors count up to this many times their upper quartile. */
  private static final double CLIP = 2;

  private Pilot() {}

  /** Its prediction for each row of a table. */
  static double[] predict(TableRule.Case given, double[] y) {
    int[] rows =
        IntStream.of(
                Cases.sample(
                    y.length,
                    Math.min(MOST_ROWS, Math.max(100, MOST_CELLS / (1 + given.inputs().size())))))
            .filter(row -> Double.isFinite(y[row]))
            .toArray();
    double[] predicted = new double[y.length];
    if (rows.length == 0) {
      return predicted;
    }
    List<Bins> columns =
        given.inputs().stream().map(name -> Bins.of(given.cells(name), rows, ROWS_IN_BIN)).toList();
    List<int[]> levels = columns.stream().map(column -> column.at(rows)).toList();
    double median = Scaling.ofBulk(y).mean();
    double[] errors = IntStream.of(rows).mapToDouble(row -> y[row] - median).toArray();
    Map<Integer, double[]> effects = new TreeMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      double limit =
          CLIP * Arrays.stream(errors).map(Math::abs).sorted().toArray()[rows.length * 3 / 4];
      double[] clipped =
          Arrays.stream(errors)
              .map(error -> Math.max(-1, Math.min(1, error / (limit + Double.MIN_NORMAL))))
              .toArray();
      List<Step> steps =
          IntStream.range(0, columns.size())
              .mapToObj(j -> Step.of(j, columns.get(j).count(), levels.get(j), clipped))
              .filter(step -> step.gain > 0)
              .toList();
      if (steps.isEmpty()) {
        break;
      }
      Step best = Collections.max(steps, Comparator.comparingDouble(Step::gain));
      double[] effect = effects.computeIfAbsent(best.column, key -> new double[best.means.size()]);
      Arrays.setAll(effect, level -> effect[level] + limit * best.means.get(level));
      Arrays.setAll(errors, i -> errors[i] - limit * best.means.get(levels.get(best.column)[i]));
    }
    Arrays.fill(predicted, median);
    effects.forEach(
        (j, effect) ->
            Arrays.setAll(
                predicted, row -> predicted[row] + effect[columns.get(j).level().applyAsInt(row)]));
    return predicted;
  }

  /** The mean error at each level of a column, and by how much removing it beats chance. */
  private record Step(int column, List<Double> means, double gain) {
    static Step of(int column, int count, int[] levels, double[] errors) {
      double[] sums = new double[count];
      int[] sizes = new int[count];
      double squares = 0;
      for (int i = 0; i < levels.length; i++) {
        sums[levels[i]] += errors[i];
        sizes[levels[i]]++;
        squares += errors[i] * errors[i];
      }
      List<Double> means =
          IntStream.range(0, count).mapToObj(level -> sums[level] / (sizes[level] + 1)).toList();
      double chance =
          1.5 * squares / levels.length * IntStream.of(sizes).filter(size -> size > 0).count();
      return new Step(
          column,
          means,
          IntStream.range(0, count).mapToDouble(level -> sums[level] * means.get(level)).sum()
              - chance);
    }
  }
}
