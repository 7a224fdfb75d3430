package dev.dkm.api.spi.learner;

import dev.dkm.api.InputException;
import dev.dkm.api.Predictions;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Encoded examples, numbered from 0. Threads read them at once. */
public interface Rows {
  /** The number of rows. */
  int size();

  /** The number of features in a row. */
  int width();

  /**
   * The columns that the features come from, in order, knowing these rows' raw values; none if they
   * come from no table.
   */
  List<InputColumn> columns();

  /** Writes a row's features. */
  void features(int row, double[] into);

  /** A target in the model's units, or a class's index; NaN if the row has none. */
  double target(int row, int index);

  /** Writes all targets, with 0 for a gap, or a one-hot class. */
  void targets(int row, double[] into);

  /** A side column in training, by its place in {@link Schema#sides}. */
  double side(int row, int index);

  /** A side column in a prediction, if the target were at this level. */
  double side(int row, int index, double level);

  /** How much a row counts in training. */
  double weight(int row);

  /** The variance that a row's measurement is known to have, if its target were at this level. */
  default double knownNoise(int row, double level) {
    return 0;
  }

  /** Whether a {@link SideColumn.Kind#BOUND} marks a row. */
  default boolean isBound(int row) {
    return false;
  }

  /**
   * The places of the columns whose value is unknown in a row. A model predicts it as a mixture
   * over their typical values.
   */
  default List<Integer> unknown(int row) {
    return List.of();
  }

  /** As {@link Predictions#flags}. */
  default List<String> flags(int row) {
    return List.of();
  }

  /** Where a row came from, for a message. */
  default String place(int row) {
    return "Row " + (id(row) + 1);
  }

  /** A row's number before any selection. It keys the row's noise. */
  default int id(int row) {
    return row;
  }

  /** The whole graph, if the rows are linked. */
  default Optional<Graph> graph() {
    return Optional.empty();
  }

  /** A row's place among the nodes of its {@link #graph}. */
  default int node(int row) {
    return row;
  }

  /** Some of these rows. */
  default Rows select(int... rows) {
    return new RowsView(this, rows.length, row -> rows[row]);
  }

  /** Those in a range that there are. */
  default Rows slice(int from, int to) {
    return new RowsView(this, Math.max(0, Math.min(to, size()) - from), row -> from + row);
  }

  /** These rows, of some shape, under a change that uses no randomness. */
  default Rows changed(Shape shape, Augmentation change) {
    return new RowsView(this) {
      @Override
      public void features(int row, double[] into) {
        double[] source = new double[width()];
        super.features(row, source);
        change.apply(shape, source, into, new KeyedRandom());
      }
    };
  }

  /** All features, a row each. */
  default Matrix features() {
    double[] row = new double[width()];
    return Matrix.of(
        size(),
        row.length,
        (i, j) -> {
          if (j == 0) {
            features(i, row);
          }
          return row[j];
        });
  }

  /**
   * Each row's value of an input column of numbers or dates without gaps, as the model sees it but
   * in its own units.
   */
  default double[] values(String name) {
    int at =
        columns().stream()
            .takeWhile(column -> !column.name().equals(name))
            .mapToInt(InputColumn::width)
            .sum();
    Feature feature =
        columns().stream()
            .filter(column -> column.name().equals(name) && column.width() == 1)
            .map(column -> column.features().get(0))
            .filter(only -> only.role() == Feature.Role.NUMBER && only.label().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "The column '%s' must be an input with a number or a date in every row, on"
                            + " its own scale; dkm inspect shows how it is read, and --numeric"
                            + " keeps the scale.",
                        name));
    double[] row = new double[width()];
    return IntStream.range(0, size())
        .mapToDouble(
            i -> {
              features(i, row);
              return feature.scaling().decode(row[at]);
            })
        .toArray();
  }
}
