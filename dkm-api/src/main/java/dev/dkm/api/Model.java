package dev.dkm.api;

import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Matrix;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
   * A regression's noiseless function at up to 8,192 rows together. The diagonals are the squares
   * of {@link Estimate#modelSd}.
   */
  JointPrediction predictJoint(Dataset data);

  /**
   * Joint draws of that function at any number of rows: [rows, draws] for each target. It reads
   * {@link Option#DRAWS} and {@link Option#SEED}. A forecast's draws are whole paths, noise
   * included.
   */
  List<Matrix> sample(Dataset data, Options options);

  /**
   * The candidates to measure next. It needs {@link Option#MAXIMISE}, {@link Option#MINIMISE},
   * {@link Option#EXPLORE} or the goals that {@code dev.dkm.advice.AdvicePlugin} declares, and
   * reads that class's limits, {@link Option#COUNT} and, to pick one of several targets, {@link
   * Option#TARGET}.
   */
  default Suggestions suggest(Dataset candidates, Options options) {
    return suggest(Optional.of(candidates), Optional.empty(), options);
  }

  /** The same, from all rows within {@link Option#BOUNDS}. */
  default Suggestions suggest(Options options) {
    return suggest(Optional.empty(), Optional.empty(), options);
  }

  /** Either of those, allowing for runs that are under way. */
  Suggestions suggest(Optional<Dataset> candidates, Optional<Dataset> pending, Options options);

  /**
   * The next steps of each series of a model with an {@link Option#TIME_COLUMN}. It needs {@link
   * Option#HORIZON}.
   */
  Forecast forecast(Options options);

  /**
   * The same, given the other inputs' future values. Without a horizon it forecasts the times of
   * those rows.
   */
  Forecast forecast(Dataset future, Options options);

  /**
   * Each input's effect in each row of a table, or each region's in an image; one explanation for
   * each target.
   */
  List<Explanation> explain(Dataset data);

  /**
   * For each column of texts, sequences or molecules: the words or fragments that best account for
   * its effect in some rows, the most telling first. Each has how much higher the first target, or
   * the chance of the last class, is put where it occurs.
   */
  Map<String, Map<String, Double>> explainPieces(Dataset data);

  /**
   * Features, a row each, whose inner products are a {@link Option#LAYER}'s Gram matrix within the
   * span of its inducing points.
   */
  Matrix embed(Dataset data, Options options);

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

  /**
   * One member's top kernel between up to 8,192 rows, or its Gram matrix of a {@link Option#LAYER}.
   * It reads {@link Option#MEMBER}, and tells the listener which member that is.
   */
  Matrix gram(Dataset data, Options options, Listener listener);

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
