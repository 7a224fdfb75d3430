package dev.dkm.advice;

import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The words or fragments that account for a column's effect in some rows. The effect is a row's
 * prediction, less its mean with the values of other rows in that column.
 */
record Pieces(OpenModel model, Rows rows) {
  private static final int OTHERS = 3;
  private static final int MOST = 15;

  /**
   * A piece counts as also being in so many rows in which it does nothing, so that a rare one does
   * not pass for a strong one.
   */
  private static final double PRIOR_ROWS = 3;

  Map<String, Map<String, Double>> all() {
    Map<String, Map<String, Double>> all = new LinkedHashMap<>();
    int at = 0;
    for (InputColumn column : rows.columns()) {
      Map<String, List<Integer>> places = column.bags().isEmpty() ? Map.of() : places(column, at);
      if (!places.isEmpty()) {
        all.put(column.name(), chosen(places, effects(at, column.width())));
      }
      at += column.width();
    }
    return all;
  }

  /** The rows that have each piece. */
  private Map<String, List<Integer>> places(InputColumn column, int feature) {
    Map<String, List<Integer>> places = new TreeMap<>();
    double[] features = new double[rows.width()];
    for (int row = 0; row < rows.size(); row++) {
      rows.features(row, features);
      for (String piece : column.pieces(Feature.toIndex(features[feature]))) {
        places.computeIfAbsent(piece, key -> new ArrayList<>()).add(row);
      }
    }
    places.values().removeIf(own -> own.size() < 2 || own.size() == rows.size());
    return places;
  }

  private double[] effects(int first, int width) {
    int n = rows.size();
    int[] order = KeyedRandom.of(0, "pieces").permutation(n);
    Predictions predictions =
        model.predict(
            new RowsView(rows, (OTHERS + 1) * n, row -> row % n) {
              @Override
              public void features(int row, double[] into) {
                super.features(row, into);
                if (row >= n) {
                  double[] other = new double[width()];
                  rows.features(order[(row + row / n) % n], other);
                  System.arraycopy(other, first, into, first, width);
                }
              }
            });
    IntToDoubleFunction value =
        row ->
            model.schema().task() == Task.REGRESSION
                ? predictions.estimate(row).mean()
                : predictions.probabilities(row)[model.schema().outputs() - 1];
    return IntStream.range(0, n)
        .mapToDouble(
            row ->
                value.applyAsDouble(row)
                    - IntStream.rangeClosed(1, OTHERS)
                        .mapToDouble(k -> value.applyAsDouble(k * n + row))
                        .average()
                        .orElseThrow())
        .toArray();
  }

  /**
   * Each next piece explains the most of what is left, so that pieces which go together are named
   * once.
   */
  private static Map<String, Double> chosen(Map<String, List<Integer>> places, double[] rest) {
    Map<String, Double> chosen = new LinkedHashMap<>();
    while (chosen.size() < MOST && !places.isEmpty()) {
      double mean = Arrays.stream(rest).average().orElseThrow();
      ToDoubleFunction<List<Integer>> excess =
          own -> own.stream().mapToDouble(row -> rest[row] - mean).sum();
      ToDoubleFunction<List<Integer>> size =
          own -> own.size() * (1 - (double) own.size() / rest.length) + PRIOR_ROWS;
      String best =
          Collections.max(
                  places.entrySet(),
                  Comparator.comparingDouble(
                      piece ->
                          Math.pow(excess.applyAsDouble(piece.getValue()), 2)
                              / size.applyAsDouble(piece.getValue())))
              .getKey();
      List<Integer> own = Objects.requireNonNull(places.remove(best));
      double effect = excess.applyAsDouble(own) / size.applyAsDouble(own);
      own.forEach(row -> rest[row] -= effect);
      chosen.put(best, effect);
    }
    return chosen;
  }
}
