package dev.dkm.core.internal.preprocess;

import dev.dkm.api.math.Matrix;
import java.util.BitSet;
import java.util.List;

/** Preprocessed examples, numbered from 0. */
public interface Examples extends ExampleSource {
  /**
   * Examples that need no preprocessing, a row each. Classes are one-hot, and every side column is
   * 0 and 1 in turn.
   */
  static Examples of(Matrix x, Matrix y) {
    double[] features = x.toArray();
    double[] targets = y.toArray();
    return new Examples() {
      @Override
      public int size() {
        return x.rows();
      }

      @Override
      public void features(int row, double[] into) {
        System.arraycopy(features, row * x.columns(), into, 0, x.columns());
      }

      @Override
      public double target(int row, int index) {
        return y.get(row, index);
      }

      @Override
      public void targets(int row, double[] into) {
        System.arraycopy(targets, row * y.columns(), into, 0, y.columns());
      }

      @Override
      public double side(int row, int index) {
        return row % 2;
      }

      @Override
      public double side(int row, int index, double level) {
        return side(row, index);
      }
    };
  }

  int size();

  /** A target in the model's units, or a class's index; NaN if the row has none. */
  double target(int row, int index);

  /** How much a row counts in training. */
  default double weight(int row) {
    return 1;
  }

  /** For each input column, the rows with a gap or a category of which training saw no example. */
  default List<BitSet> unseen() {
    return List.of();
  }

  /** What is unusual in a row. */
  default List<String> flags(int row) {
    return List.of();
  }

  /** These examples, then others. */
  default Examples and(Examples more) {
    return new JoinedExamples(this, more);
  }

  /**
   * A side column's value in a prediction, if the target were at this level, both in the model's
   * units.
   */
  double side(int row, int index, double level);
}
