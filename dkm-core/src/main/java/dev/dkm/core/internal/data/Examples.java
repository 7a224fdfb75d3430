package dev.dkm.core.internal.data;

import dev.dkm.api.math.Matrix;

/** Preprocessed examples, numbered from 0. */
public interface Examples extends Streamable {
  /**
   * Examples that need no preprocessing, a row each. Classes are one-hot, and there is no known
   * noise.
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
      public double knownNoise(int row, double level) {
        return 0;
      }
    };
  }

  int size();

  /** A target in the model's units, or a class's index; NaN if the row has none. */
  double target(int row, int index);

  @Override
  default double knownNoise(int row) {
    return knownNoise(row, target(row, 0));
  }

  /** The known variance of a measurement at this level, both in the model's units. */
  double knownNoise(int row, double level);
}
