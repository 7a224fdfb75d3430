package dev.dkm.advice;

import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.dkm.api.Explanation;
import dev.dkm.api.InputException;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import dev.dkm.api.spi.learner.Walk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Shapley values of the input columns. A column that is left out takes its value from a typical
 * row. Each path goes from one such row to the row explained, a column at a time, so the effects
 * add up exactly, however few paths there are.
 */
final class Shapley {
  /** With up to so many columns, every subset is tried with every typical row. */
  private static final int EXACT = 5;

  /** With more columns, a path's rows are predicted by their changes. */
  private static final int MOST_MIXED = 64;

  private final OpenModel model;
  private final List<InputColumn> inputs;
  private final Matrix typical;
  private final List<Double> shares;

  /**
   * Typical rows with some columns from the row explained, and how each counts towards an effect.
   */
  private final List<Mix> mixes = new ArrayList<>();

  private final List<Step> steps = new ArrayList<>();

  /** The orders in which the columns are taken from each typical row on. */
  private final List<Collection<List<Integer>>> orders;

  private record Mix(int typical, BitSet own) {}

  /** Adding a column to one mix gives another. */
  private record Step(int column, int from, int to, double weight) {}

  Shapley(OpenModel model) {
    this.model = model;
    this.inputs = model.schema().columns();
    if (!model.hasPlainColumns()) {
      throw new InputException(
          "Effects need rows that can be changed column by column, which linked rows and a"
              + " precomputed kernel cannot; use embed or report.");
    }
    int d = inputs.size();
    Background background = Background.of(model, d <= 16 ? 32 : d <= MOST_MIXED ? 16 : 8);
    this.typical = background.features();
    this.shares = background.shares();
    this.orders =
        IntStream.range(0, typical.rows())
            .mapToObj(k -> Ints.asList(KeyedRandom.of(k, "shapley").permutation(d)))
            .map(
                order ->
                    d <= EXACT
                        ? Collections2.permutations(order)
                        : List.of(order, Lists.reverse(order)))
            .toList();
    Map<Mix, Integer> known = new HashMap<>();
    IntStream.range(0, typical.rows()).forEach(k -> place(new Mix(k, new BitSet()), known));
    for (int k = 0; k < typical.rows() && d <= MOST_MIXED; k++) {
      for (List<Integer> path : orders.get(k)) {
        BitSet own = new BitSet();
        int from = k;
        for (int column : path) {
          own.set(column);
          int to = place(new Mix(k, (BitSet) own.clone()), known);
          steps.add(new Step(column, from, to, share(k)));
          from = to;
        }
      }
    }
  }

  List<Explanation> explain(Dataset data) {
    Rows examples = model.encode(data);
    Predictions whole = model.predict(examples);
    boolean classes = model.schema().task() == Task.CLASSIFICATION;
    int targets = model.schema().targets().size();
    int d = inputs.size();
    double[][][] results = new double[targets][examples.size()][d + 2];
    model.inParallel(
        examples.size(),
        row -> {
          Predictions mixed = model.predict(new Mixes(examples, row));
          int label = classes ? Ranks.highest(whole.probabilities(row), 1)[0] : 0;
          Output output =
              (predictions, i, target) ->
                  classes
                      ? predictions.probabilities(i)[label]
                      : predictions.estimate(i, target).mean();
          for (int t = 0; t < targets; t++) {
            double[] values = output.each(mixed, t);
            double[] result = results[t][row];
            steps.forEach(
                step -> result[step.column] += step.weight * (values[step.to] - values[step.from]));
            result[d] =
                IntStream.range(0, typical.rows())
                    .mapToDouble(k -> shares.get(k) * values[k])
                    .sum();
            result[d + 1] = output.of(whole, row, t);
          }
          for (int k = 0; k < typical.rows() && d > MOST_MIXED; k++) {
            for (List<Integer> path : orders.get(k)) {
              double share = share(k);
              Predictions walked = model.predict(new Walk(typical.row(k), examples, row, path));
              for (int t = 0; t < targets; t++) {
                double[] values = output.each(walked, t);
                double[] result = results[t][row];
                // A walk rounds differently, and the effects must add up.
                values[0] = output.of(mixed, k, t);
                values[d] = result[d + 1];
                IntStream.range(0, d)
                    .forEach(i -> result[path.get(i)] += share * (values[i + 1] - values[i]));
              }
            }
          }
        });
    return Stream.of(results)
        .map(
            rows ->
                new Explanation(
                    Matrix.of(rows.length, 1, (i, j) -> rows[i][d + 1]),
                    Matrix.of(rows.length, 1, (i, j) -> rows[i][d]),
                    Matrix.of(rows.length, d, (i, j) -> rows[i][j]),
                    model.model().info().inputs()))
        .toList();
  }

  /** What one path from a typical row counts for. */
  private double share(int k) {
    return shares.get(k) / orders.get(k).size();
  }

  /** The number that is explained. */
  private interface Output {
    double of(Predictions predictions, int row, int target);

    default double[] each(Predictions predictions, int target) {
      return IntStream.range(0, predictions.rows())
          .mapToDouble(row -> of(predictions, row, target))
          .toArray();
    }
  }

  private int place(Mix mix, Map<Mix, Integer> known) {
    return known.computeIfAbsent(
        mix,
        key -> {
          mixes.add(key);
          return mixes.size() - 1;
        });
  }

  /** All the mixes of one row. */
  private final class Mixes extends RowsView {
    private final double[] own = new double[typical.columns()];

    Mixes(Rows examples, int source) {
      super(examples, mixes.size(), row -> source);
      examples.features(source, own);
    }

    @Override
    public void features(int row, double[] into) {
      Mix mix = mixes.get(row);
      for (int column = 0, at = 0; column < inputs.size(); column++) {
        for (int end = at + inputs.get(column).width(); at < end; at++) {
          into[at] = mix.own.get(column) ? own[at] : typical.get(mix.typical, at);
        }
      }
    }

    @Override
    public List<Integer> unknown(int row) {
      return super.unknown(row).stream().filter(mixes.get(row).own::get).toList();
    }
  }
}
