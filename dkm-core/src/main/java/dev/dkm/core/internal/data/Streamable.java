package dev.dkm.core.internal.data;

/** What a step reads of preprocessed examples. Threads read them at once. */
public interface Streamable {
  void features(int row, double[] into);

  /** Writes all targets, or a one-hot class. */
  void targets(int row, double[] into);

  /** The known variance of a row's measurement, in the model's units. */
  default double knownNoise(int row) {
    return 0;
  }
}
