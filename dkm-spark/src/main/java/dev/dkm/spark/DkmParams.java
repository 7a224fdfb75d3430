package dev.dkm.spark;

import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * The params of estimators, which their models keep. An output column with an empty name is left
 * out.
 *
 * @param <T> the stage, which setters return
 */
public interface DkmParams<T> extends Params {
  /**
   * The inputs as a vector, an array of numbers, image bytes or Spark's image type; default {@code
   * features}.
   */
  default Param<String> featuresCol() {
    return new Param<>(this, "featuresCol", "the column of features or images");
  }

  /** Numeric, text, boolean or date columns to read by name, in place of {@link #featuresCol}. */
  default StringArrayParam inputCols() {
    return new StringArrayParam(this, "inputCols", "input columns, in place of featuresCol");
  }

  /**
   * Width, height and channels of the images in a binary column, each laid out as [height, width,
   * channels].
   */
  default IntArrayParam imageSize() {
    return new IntArrayParam(this, "imageSize", "width, height and channels of binary images");
  }

  /**
   * Whether a null or NaN input is an {@code error}, the default, or a gap to {@code keep} and fill
   * in.
   */
  default Param<String> handleInvalid() {
    return new Param<>(
        this,
        "handleInvalid",
        "error, or keep to fill gaps in",
        ParamValidators.inArray(new String[] {"error", "keep"}));
  }

  /** The target; default {@code label}. */
  default Param<String> labelCol() {
    return new Param<>(this, "labelCol", "the column to predict");
  }

  /** The mean or the likeliest class; default {@code prediction}. */
  default Param<String> predictionCol() {
    return new Param<>(this, "predictionCol", "the output column of predictions");
  }

  /** A regression's standard deviation, noise included; default {@code sd}. */
  default Param<String> sdCol() {
    return new Param<>(this, "sdCol", "the output column of standard deviations");
  }

  /**
   * A classifier's probabilities, as a vector that labels from 0 up index, or else in the order of
   * its classes; default {@code probability}.
   */
  default Param<String> probabilityCol() {
    return new Param<>(this, "probabilityCol", "the output column of class probabilities");
  }

  /** A classifier's log-odds or log-probabilities; default {@code rawPrediction}. */
  default Param<String> rawPredictionCol() {
    return new Param<>(this, "rawPredictionCol", "the output column of raw predictions");
  }

  /** Each row's weight in training; if it is not set or empty, every row has 1. */
  default Param<String> weightCol() {
    return new Param<>(this, "weightCol", "the column of row weights");
  }

  /** The number of steps. */
  default IntParam maxIter() {
    return new IntParam(this, "maxIter", "optimiser steps");
  }

  /** Rows in a step, rounded up to 16. With all rows, regression trains on the collapsed bound. */
  default IntParam batchSize() {
    return new IntParam(this, "batchSize", "rows in each step");
  }

  /** The base learning rate. */
  default DoubleParam stepSize() {
    return new DoubleParam(this, "stepSize", "the base learning rate");
  }

  /** The seed of all randomness. */
  default IntParam seed() {
    return new IntParam(this, "seed", "the seed of all randomness");
  }

  /** The number of inducing points of a table model. */
  default IntParam inducing() {
    return new IntParam(this, "inducing", "inducing points");
  }

  /** The number of learned Gram matrices of a table model. */
  default IntParam layers() {
    return new IntParam(this, "layers", "learned Gram matrices");
  }

  /** How hard each Gram matrix is pulled towards its kernel. */
  default DoubleParam nu() {
    return new DoubleParam(this, "nu", "the pull towards each layer's kernel");
  }

  /** Any other options, as the JSON of a config file; the params above override it. */
  default Param<String> options() {
    return new Param<>(this, "options", "other options, as JSON");
  }

  /** Tasks in each step; by default, Spark's default parallelism. */
  default IntParam numPartitions() {
    return new IntParam(this, "numPartitions", "tasks in each step", ParamValidators.gt(0));
  }

  /** Sets {@link #featuresCol}. */
  default T setFeaturesCol(String name) {
    return with(featuresCol(), name);
  }

  /** Sets {@link #inputCols}. */
  default T setInputCols(String... names) {
    return with(inputCols(), names.clone());
  }

  /** Sets {@link #imageSize}. */
  default T setImageSize(int width, int height, int channels) {
    return with(imageSize(), new int[] {width, height, channels});
  }

  /** Sets {@link #handleInvalid}. */
  default T setHandleInvalid(String choice) {
    return with(handleInvalid(), choice);
  }

  /** Sets {@link #labelCol}. */
  default T setLabelCol(String name) {
    return with(labelCol(), name);
  }

  /** Sets {@link #predictionCol}. */
  default T setPredictionCol(String name) {
    return with(predictionCol(), name);
  }

  /** Sets {@link #sdCol}. */
  default T setSdCol(String name) {
    return with(sdCol(), name);
  }

  /** Sets {@link #probabilityCol}. */
  default T setProbabilityCol(String name) {
    return with(probabilityCol(), name);
  }

  /** Sets {@link #rawPredictionCol}. */
  default T setRawPredictionCol(String name) {
    return with(rawPredictionCol(), name);
  }

  @SuppressWarnings("unchecked") // Each stage names itself as T.
  private <V> T with(Param<V> param, V value) {
    return (T) set(param, value);
  }
}
