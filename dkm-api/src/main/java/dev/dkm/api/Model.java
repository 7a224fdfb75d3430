package dev.dkm.api;

import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Matrix;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A trained model with its preprocessing. Immutable, and safe to share between threads. Only the
 * library implements it.
 */
public interface Model {
  /** What the model is and where it came from. */
  ModelInfo info();

  /** Predicts each row on its own. A table's columns are matched by name. */
  default Predictions predict(Dataset data) {
    return predict(data, Listener.SILENT);
  }

  /** Predicts, and tells the listener of gaps, unknown categories and converted images. */
  Predictions predict(Dataset data, Listener listener);

  /** Predicts with options such as {@link Option#MIRROR}. */
  Predictions predict(Dataset data, Options options, Listener listener);

  /** Predicts from rows of numbers in the order of {@link ModelInfo#inputs}; NaN is a gap. */
  Predictions predict(double[]... rows);

  /**
   * The noiseless function at all rows together. Needs a single exact model with Gaussian noise.
   */
  JointPrediction predictJoint(Dataset data);

  /** Scores the predictions for labelled data. */
  default Scores evaluate(Dataset data) {
    return evaluate(data, Listener.SILENT);
  }

  /** Scores, and tells the listener of anything that was adjusted or left out. */
  Scores evaluate(Dataset data, Listener listener);

  /**
   * Scores with options such as {@link Option#MIRROR}; {@link Option#TOP} adds {@code topAccuracy}.
   */
  Scores evaluate(Dataset data, Options options, Listener listener);

  /** Each layer's learned Gram matrix between the rows, in one member of the ensemble. */
  List<Matrix> grams(Dataset data, int member);

  /** What {@link #grams} would be had no Gram matrix been learned: the deep kernel's. */
  List<Matrix> deepKernelGrams(Dataset data, int member);

  /**
   * One member's parameters and saved state by name, unconstrained: positive ones as logarithms.
   */
  Map<String, Matrix> parameters(int member);

  /**
   * What a member has learned, by name: length scales, periods, variances and noise in the data's
   * units, and other scalars and short vectors as their layer or likelihood declares them.
   */
  Map<String, Double> hyperparameters(int member);

  /**
   * The terms of a member's objective at its last step, for a standardised target; they add up to
   * {@code total}. A model from the first release has only the penalties.
   */
  Map<String, Double> objective(int member);

  /** Writes the model. If that fails, whatever was at the path stays whole. */
  void save(Path path);

  /** Writes the model file's bytes to a stream, and leaves it open. */
  void write(OutputStream out) throws IOException;
}
