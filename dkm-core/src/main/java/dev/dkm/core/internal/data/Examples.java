package dev.dkm.core.internal.data;

/** Preprocessed examples. Threads read them at once. */
public interface Examples {
  int size();

  void features(int row, double[] into);

  /** A target in the model's units, or a class's index; NaN if the row has none. */
  double target(int row, int index);

  /** Writes all targets, or a one-hot class. */
  void targets(int row, double[] into);

  /** The known variance of a measurement at this level, both in the model's units. */
  double knownNoise(int row, double level);
}
