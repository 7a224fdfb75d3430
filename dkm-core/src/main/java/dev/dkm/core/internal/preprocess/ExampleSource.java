package dev.dkm.core.internal.preprocess;

/** What a step reads of preprocessed examples. Threads read them at once. */
public interface ExampleSource {
  void features(int row, double[] into);

  /** Writes all targets, with 0 for a gap, or a one-hot class. */
  void targets(int row, double[] into);

  /** A side column in the model's units, by its place in {@link Encoder#sides}. */
  double side(int row, int index);
}
