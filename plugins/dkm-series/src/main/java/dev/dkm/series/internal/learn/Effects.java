package dev.dkm.series.internal.learn;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Doubles;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.series.internal.state.Forecaster;
import dev.dkm.series.internal.state.Points;
import dev.dkm.series.internal.state.Threads;
import dev.dkm.series.internal.time.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The other columns, as a series' model takes them: each feature with a coefficient of the series'
 * own, and one input more that the usual learners make of them all. Two models make that, each from
 * half of the rows, so that a training row's value comes from the one that never saw it.
 *
 * @param models none where the features' own coefficients say all
 */
record Effects(Features features, List<Model> models) {

  /** With more features, only the learners' input is used. */
  private static final int MOST_LINEAR = 24;

  private static final int FEWEST_ROWS = 60;
  private static final int MOST_ROWS = 3000;

  /** The halves take turns in stretches of so many points, since neighbours are alike. */
  private static final int STRETCH = 8;

  private static final String TARGET = "effect";

  /** The number of inputs. */
  int size() {
    return linear() + (models.isEmpty() ? 0 : 1);
  }

  /**
   * Whether learners could find what coefficients cannot. One column of categories has no such
   * thing.
   */
  boolean repaysLearners(History history) {
    return history.courses().stream().mapToInt(course -> course.times().length).sum() >= FEWEST_ROWS
        && (linear() < features.inputs().size()
            || Set.copyOf(features.owners()).size() > 1
            || IntStream.range(0, features.inputs().size())
                .anyMatch(
                    j ->
                        history.courses().stream()
                                .flatMap(course -> Stream.of(course.inputs()))
                                .map(row -> row[j])
                                .distinct()
                                .limit(3)
                                .count()
                            > 2));
  }

  /**
   * Trains the two models on what a forecaster leaves to the inputs and the noise. The rows are
   * each series' features.
   */
  List<Matrix> train(Job job, Forecaster forecaster, List<double[][]> rows, Threads threads) {
    Map<Integer, Points> idle = new TreeMap<>();
    int[] order = KeyedRandom.of(job.seed(), "effects").permutation(rows.size());
    for (int k = 0, total = 0;
        k < order.length && total < 4 * MOST_ROWS;
        total += rows.get(order[k++]).length) {
      double[] times = forecaster.tracks().get(order[k]).points().times();
      double[] latest =
          Arrays.copyOfRange(times, Math.max(0, times.length - 4 * MOST_ROWS), times.length);
      idle.put(order[k], new Points(latest, new double[latest.length][size()]));
    }
    List<List<double[]>> halves = List.of(new ArrayList<>(), new ArrayList<>());
    forecaster
        .predict(idle, threads)
        .forEach(
            (s, fans) -> {
              double[] values = forecaster.tracks().get(s).values();
              int from = values.length - fans.size();
              double[] left =
                  IntStream.range(0, fans.size())
                      .mapToDouble(t -> values[from + t] - fans.get(t).mean())
                      .toArray();
              Scaling scaling = Scaling.of(left);
              IntStream.range(0, left.length)
                  .forEach(
                      t ->
                          halves
                              .get(half(s, from + t))
                              .add(
                                  Doubles.concat(
                                      rows.get(s)[from + t],
                                      new double[] {
                                        scaling.sd() > 0 ? scaling.encode(left[t]) : 0
                                      })));
            });
    Options options =
        Options.target(TARGET)
            .with(Option.TASK, Task.REGRESSION)
            .with(Option.NOISE, "constant")
            .with(Option.SEED, (int) job.seed() >>> 1)
            .with(Option.NUMERIC, names())
            .with(
                Option.SKIP_RULES,
                List.of("totals", "marks", "slips", "groups", "range", "copies"));
    List<Table> tables =
        halves.stream()
            .map(
                half ->
                    IntStream.of(KeyedRandom.of(job.seed(), "half").permutation(half.size()))
                        .limit(MOST_ROWS)
                        .mapToObj(half::get)
                        .toList())
            .filter(
                half ->
                    half.size() >= FEWEST_ROWS / 4
                        && half.stream()
                            .anyMatch(
                                row ->
                                    !Arrays.equals(
                                        row, 0, row.length - 1, half.get(0), 0, row.length - 1)))
            .map(
                half ->
                    table(half)
                        .with(
                            Column.of(
                                TARGET,
                                half.stream().mapToDouble(row -> row[row.length - 1]).toArray())))
            .toList();
    return tables.size() < 2
        ? List.of()
        : tables.stream().map(table -> job.trainInner(table, options)).toList();
  }

  /**
   * The learners' input at each series' training rows, of which those before some number may have
   * been seen.
   */
  List<double[]> heldOut(List<double[][]> rows, IntUnaryOperator seen) {
    List<double[]> each = each(rows.stream().flatMap(Stream::of).toList());
    List<double[]> all = new ArrayList<>();
    for (int s = 0, at = 0; s < rows.size(); at += rows.get(s++).length) {
      double[] own = new double[models.isEmpty() ? 0 : rows.get(s).length];
      for (int t = 0; t < own.length; t++) {
        own[t] =
            t < seen.applyAsInt(s)
                ? each.get(1 - half(s, t))[at + t]
                : (each.get(0)[at + t] + each.get(1)[at + t]) / 2;
      }
      all.add(own);
    }
    return all;
  }

  /** The same at new rows. */
  double[] learned(List<double[]> rows) {
    return heldOut(List.<double[][]>of(rows.toArray(double[][]::new)), s -> 0).get(0);
  }

  /**
   * How a series' features become its inputs, given those of its training rows. Numbers count in
   * its own standard deviations.
   */
  BiFunction<double[][], double[], double[][]> inputs(double[][] known) {
    List<Scaling> scalings =
        IntStream.range(0, linear())
            .mapToObj(
                j -> {
                  Scaling own = Scaling.of(Stream.of(known).mapToDouble(row -> row[j]).toArray());
                  return own.sd() > 0 && features.inputs().get(j).role() == Feature.Role.NUMBER
                      ? own
                      : new Scaling(own.mean(), 1);
                })
            .toList();
    return (rows, learned) ->
        size() == 0
            ? Points.of(new double[rows.length]).inputs()
            : IntStream.range(0, rows.length)
                .mapToObj(
                    t ->
                        IntStream.range(0, size())
                            .mapToDouble(
                                j -> j < linear() ? scalings.get(j).encode(rows[t][j]) : learned[t])
                            .toArray())
                .toArray(double[][]::new);
  }

  /** Each column's share, as the learners see it. */
  Map<String, Double> relevance() {
    Map<String, Double> shares = new TreeMap<>();
    models.forEach(
        model ->
            model
                .info()
                .relevance()
                .forEach(
                    (name, share) ->
                        shares.merge(
                            features.owners().get(names().indexOf(name)),
                            share / models.size(),
                            Double::sum)));
    return ImmutableMap.<String, Double>builder()
        .putAll(shares)
        .orderEntriesByValue(Comparator.reverseOrder())
        .buildOrThrow();
  }

  private int linear() {
    return features.inputs().size() > MOST_LINEAR ? 0 : features.inputs().size();
  }

  private List<double[]> each(List<double[]> rows) {
    return models.stream()
        .map(model -> model.predict(table(rows)))
        .map(
            all ->
                IntStream.range(0, all.rows())
                    .mapToDouble(row -> all.estimate(row).mean())
                    .toArray())
        .toList();
  }

  private List<String> names() {
    return features.inputs().stream().map(feature -> "x:" + feature.label()).toList();
  }

  private Table table(List<double[]> rows) {
    List<String> names = names();
    return Table.of(
        IntStream.range(0, names.size())
            .mapToObj(
                j -> Column.of(names.get(j), rows.stream().mapToDouble(row -> row[j]).toArray()))
            .toList());
  }

  private static int half(int series, int point) {
    return (series + point / STRETCH) % 2;
  }
}
