package dev.dkm.advice;

import com.google.common.primitives.Ints;
import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Suggestions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Pivots;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks the rows to measure next, each given those before it. */
final class Suggester {
  /** The best single rows, among which a batch is spread. */
  private static final int POOL = 512;

  private static final int RANDOM_POINTS = 1500;
  private static final int STARTS = 10;
  private static final int MOVES = 24;
  private static final int ROUNDS = 14;

  private final OpenModel model;
  private final int count;
  private final int target;
  private final Random random;
  private final Acquisition acquisition;
  private final BitSet indices = new BitSet();

  /** The measured rows, the best first; typical ones if the model keeps none. */
  private final Optional<Table> known;

  Suggester(OpenModel model, Options options) {
    this.model = model;
    List<Feature> features =
        model.schema().columns().stream().flatMap(column -> column.features().stream()).toList();
    IntStream.range(0, features.size())
        .forEach(j -> indices.set(j, features.get(j).role() == Feature.Role.INDEX));
    this.count = options.get(Option.COUNT).orElse(1);
    this.random = new Random(options.get(Option.SEED).orElse(0));
    List<Option<Boolean>> goals =
        Stream.of(Option.MAXIMISE, Option.MINIMISE, Option.EXPLORE)
            .filter(goal -> options.get(goal).orElse(false))
            .toList();
    if (goals.size() != 1) {
      throw new InputException(
          "Say what to look for with one of --maximise, --minimise and --explore.");
    }
    int direction = goals.get(0) == Option.MAXIMISE ? 1 : goals.get(0) == Option.MINIMISE ? -1 : 0;
    if (direction != 0 && isClassifier()) {
      throw new InputException("A classifier has no number to raise or lower; use --explore.");
    }
    List<String> targets = model.schema().targets();
    List<String> named = targets.size() == 1 ? targets : options.get(Option.TARGET).orElse(targets);
    if (named.size() != 1 || !targets.contains(named.get(0))) {
      throw new InputException(
          "The model has the targets %s; name one with --target.", String.join(", ", targets));
    }
    this.target = targets.indexOf(named.get(0));
    Optional<Table> rows =
        model
            .heldRows()
            .or(
                () ->
                    model.hasPlainColumns()
                        ? model.decode(model.schema().madeUp(POOL))
                        : Optional.empty());
    double[] means = rows.filter(table -> direction != 0).map(this::means).orElse(new double[0]);
    this.known =
        direction == 0
            ? rows
            : rows.map(
                table ->
                    table.select(
                        Ranks.highest(
                            Arrays.stream(means).map(mean -> direction * mean).toArray(),
                            table.rows())));
    Scaling scaling = direction == 0 ? Scaling.NONE : model.schema().scalings().get(target);
    this.acquisition =
        new Acquisition(
            direction,
            direction
                * Arrays.stream(means)
                    .map(mean -> direction * mean)
                    .max()
                    .orElse(direction * scaling.decode(2 * direction)));
  }

  Suggestions among(Dataset candidates) {
    if (candidates.rows() == 0) {
      throw new InputException("There are no candidates; give at least one row.");
    }
    Dataset pool =
        candidates.select(
            fresh(candidates, Ranks.highest(logValues(candidates), candidates.rows())));
    List<Integer> chosen = new ArrayList<>();
    List<Double> scores = new ArrayList<>();
    if (count == 1 || isClassifier() || !model.pairsNewRows()) {
      apart(pool, chosen, scores);
    } else {
      believing(pool, chosen, scores);
    }
    Dataset rows = pool.select(Ints.toArray(chosen));
    return new Suggestions(rows, model.model().predict(rows), List.copyOf(scores));
  }

  /** Random points, and ever smaller moves around the best of those and of the measured rows. */
  Suggestions within(List<String> bounds) {
    SearchSpace space = new SearchSpace(model, bounds);
    List<double[]> all =
        new ArrayList<>(
            Stream.generate(() -> random.doubles(space.size()).toArray())
                .limit(Math.max(RANDOM_POINTS, 4L * count))
                .toList());
    List<double[]> points =
        new ArrayList<>(
            IntStream.of(Ranks.highest(logValues(space.table(all)), STARTS))
                .mapToObj(all::get)
                .toList());
    known.ifPresent(
        table ->
            points.addAll(
                space.points(
                    table.select(IntStream.range(0, Math.min(3, table.rows())).toArray()))));
    for (int round = 0; round < ROUNDS; round++) {
      double size = 0.2 * Math.pow(0.7, round);
      List<double[]> moves =
          points.stream()
              .flatMap(
                  point ->
                      IntStream.range(0, MOVES)
                          .mapToObj(
                              move ->
                                  move == 0
                                      ? point
                                      : Arrays.stream(point)
                                          .map(
                                              share ->
                                                  SearchSpace.inside(
                                                      share
                                                          + (move % 2 == 0 || random.nextBoolean()
                                                              ? size * random.nextGaussian()
                                                              : 0)))
                                          .toArray()))
              .toList();
      double[] values = logValues(space.table(moves));
      for (int i = 0; i < points.size(); i++) {
        points.set(
            i,
            moves.get(
                i * MOVES
                    + Ranks.highest(Arrays.copyOfRange(values, i * MOVES, (i + 1) * MOVES), 1)[0]));
      }
    }
    all.addAll(points);
    return among(space.table(all));
  }

  /** Takes each choice for measured at its mean, which removes the doubt around it. */
  private void believing(Dataset pool, List<Integer> chosen, List<Double> scores) {
    Pivots doubt = new Pivots(model.model().predictJoint(pool).covariances().get(target));
    double[] means = means(pool);
    Matrix x = features(pool);
    // A sure model would otherwise ask for the same row with other last digits.
    double near = reach(x) / 25;

    for (Acquisition now = acquisition; chosen.size() < Math.min(count, means.length); ) {
      Acquisition worth = now;
      int next =
          choose(
              IntStream.range(0, means.length)
                  .mapToDouble(
                      i ->
                          worth.logValue(means[i], Math.sqrt(doubt.variance(i)))
                              - (chosen.stream()
                                      .anyMatch(other -> squaredDistance(x, i, other) < near)
                                  ? Float.MAX_VALUE
                                  : 0))
                  .toArray(),
              chosen,
              scores);
      doubt.condition(next);
      now = now.after(means[next]);
    }
  }

  /** With no covariance to go by, a choice lowers the worth of the rows that are near it. */
  private void apart(Dataset pool, List<Integer> chosen, List<Double> scores) {
    double[] values = logValues(pool);
    Matrix x = features(pool);
    double reach = reach(x);
    while (chosen.size() < Math.min(count, values.length)) {
      int next = choose(values.clone(), chosen, scores);
      Arrays.setAll(
          values,
          i ->
              values[i]
                  + Math.log(Double.MIN_NORMAL - Math.expm1(-squaredDistance(x, i, next) / reach)));
    }
  }

  private Matrix features(Dataset rows) {
    return model.encode(rows).features();
  }

  /** Each choice's share of the typical squared distance between two rows. */
  private double reach(Matrix x) {
    return Double.MIN_NORMAL
        + IntStream.range(0, x.rows())
                .mapToDouble(i -> squaredDistance(x, i, (i + x.rows() / 2) % x.rows()))
                .average()
                .orElseThrow()
            / count;
  }

  private static int choose(double[] logValues, List<Integer> chosen, List<Double> scores) {
    int next =
        IntStream.of(Ranks.highest(logValues, logValues.length))
            .filter(row -> !chosen.contains(row))
            .findFirst()
            .orElseThrow();
    chosen.add(next);
    scores.add(Math.exp(logValues[next]));
    return next;
  }

  /**
   * The first of some rows that differ from each other and, unless none does, from the measured
   * ones.
   */
  private int[] fresh(Dataset candidates, int[] order) {
    Rows examples = model.encode(candidates);
    Set<Matrix> seen = new HashSet<>();
    model
        .heldRows()
        .map(rows -> model.encode(rows))
        .ifPresent(
            rows -> IntStream.range(0, rows.size()).forEach(row -> seen.add(key(rows, row))));
    int most = count == 1 ? 1 : Math.max(POOL, 2 * count);
    int[] unmeasured =
        IntStream.of(order).filter(row -> seen.add(key(examples, row))).limit(most).toArray();
    seen.clear();
    return unmeasured.length > 0
        ? unmeasured
        : IntStream.of(order).filter(row -> seen.add(key(examples, row))).limit(most).toArray();
  }

  /** A row's features to four decimals; those that point to raw values stay as they are. */
  private Matrix key(Rows examples, int row) {
    Matrix x = examples.select(row).features();
    return Matrix.of(
        1,
        x.columns(),
        (i, j) -> indices.get(j) ? x.get(0, j) : Math.rint(1e4 * x.get(0, j)) + 0.0);
  }

  private double[] logValues(Dataset rows) {
    Predictions predictions = model.model().predict(rows);
    return IntStream.range(0, rows.rows())
        .mapToDouble(
            row -> {
              if (isClassifier()) {
                return Math.log(Math.max(Double.MIN_NORMAL, predictions.information(row)));
              }
              Estimate estimate = predictions.estimate(row, target);
              return acquisition.logValue(estimate.mean(), estimate.modelSd());
            })
        .toArray();
  }

  private double[] means(Dataset rows) {
    Predictions predictions = model.model().predict(rows);
    return IntStream.range(0, rows.rows())
        .mapToDouble(row -> predictions.estimate(row, target).mean())
        .toArray();
  }

  private boolean isClassifier() {
    return model.schema().task() == Task.CLASSIFICATION;
  }

  private static double squaredDistance(Matrix x, int a, int b) {
    double sum = 0;
    for (int j = 0; j < x.columns(); j++) {
      sum += (x.get(a, j) - x.get(b, j)) * (x.get(a, j) - x.get(b, j));
    }
    return sum;
  }
}
