package dev.dkm.spark;

import com.google.common.base.Throwables;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.core.distributed.Host;
import java.io.Serial;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkException;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What {@link DkmRegressor} and {@link DkmClassifier} share. A param that is not set is chosen from
 * the data.
 *
 * @param <T> the estimator, which setters return
 */
public abstract sealed class DkmEstimator<T extends DkmEstimator<T>> extends Estimator<DkmModel>
    implements DkmParams<T>, DefaultParamsWritable permits DkmRegressor, DkmClassifier {
  @Serial private static final long serialVersionUID = 1;

  private final String uid;
  private final Task task;

  DkmEstimator(String uid, Task task) {
    this.uid = uid;
    this.task = task;
    Columns.setDefaults(this);
  }

  /** The number of steps. */
  public IntParam maxIter() {
    return new IntParam(this, "maxIter", "optimiser steps");
  }

  /** Rows in a step, rounded up to 16. With all rows, regression trains on the collapsed bound. */
  public IntParam batchSize() {
    return new IntParam(this, "batchSize", "rows in each step");
  }

  /** The base learning rate. */
  public DoubleParam stepSize() {
    return new DoubleParam(this, "stepSize", "the base learning rate");
  }

  /** The seed of all randomness. */
  public IntParam seed() {
    return new IntParam(this, "seed", "the seed of all randomness");
  }

  /** The number of inducing points of a table model. */
  public IntParam inducing() {
    return new IntParam(this, "inducing", "inducing points");
  }

  /** The number of learned Gram matrices of a table model. */
  public IntParam layers() {
    return new IntParam(this, "layers", "learned Gram matrices");
  }

  /** How hard each Gram matrix is pulled towards its kernel. */
  public DoubleParam nu() {
    return new DoubleParam(this, "nu", "the pull towards each layer's kernel");
  }

  /** Any other options, as the JSON of a config file; the params above override it. */
  public Param<String> options() {
    return new Param<>(this, "options", "other options, as JSON");
  }

  /** Tasks in each step; by default, Spark's default parallelism. */
  public IntParam numPartitions() {
    return new IntParam(this, "numPartitions", "tasks in each step", ParamValidators.gt(0));
  }

  /** Sets {@link #maxIter}. */
  public T setMaxIter(int steps) {
    return with(maxIter(), steps);
  }

  /** Sets {@link #batchSize}. */
  public T setBatchSize(int rows) {
    return with(batchSize(), rows);
  }

  /** Sets {@link #stepSize}. */
  public T setStepSize(double rate) {
    return with(stepSize(), rate);
  }

  /** Sets {@link #seed}. */
  public T setSeed(int seed) {
    return with(seed(), seed);
  }

  /** Sets {@link #inducing}. */
  public T setInducing(int count) {
    return with(inducing(), count);
  }

  /** Sets {@link #layers}. */
  public T setLayers(int count) {
    return with(layers(), count);
  }

  /** Sets {@link #nu}. */
  public T setNu(double nu) {
    return with(nu(), nu);
  }

  /** Sets {@link #options}. */
  public T setOptions(Options options) {
    return with(options(), Host.text(options));
  }

  /** Sets {@link #numPartitions}. */
  public T setNumPartitions(int count) {
    return with(numPartitions(), count);
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public T copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    Layout.of(schema, this, List.of(), List.of());
    return Columns.withOutputs(schema, this, task, hasText(label(schema)), List.of(""));
  }

  @Override
  public DkmModel fit(Dataset<?> frame) {
    transformSchema(frame.schema());
    StructField label = label(frame.schema());
    Options options =
        allOptions().with(Option.TARGET, List.of(label.name())).with(Option.TASK, task);
    int partitions =
        isSet(numPartitions())
            ? (Integer) getOrDefault(numPartitions())
            : frame.sparkSession().sparkContext().defaultParallelism();
    try (ShuffledRows rows =
        new ShuffledRows(
            frame,
            Layout.of(frame.schema(), this, List.of(), List.of())
                .withSides(frame.schema(), Host.sideColumns(options)),
            label,
            options.get(Option.SEED).orElse(0))) {
      DkmModel model = DkmModel.of(Driver.fit(rows, options, partitions));
      model.set(model.textLabels(), hasText(label));
      return copyValues(model, ParamMap.empty()).setParent(this);
    } catch (Exception e) {
      // Scala throws its checked SparkException undeclared, with an executor's refusal as the
      // cause.
      if (e instanceof SparkException
          && Throwables.getRootCause(e) instanceof InputException refusal) {
        throw refusal;
      }
      throw e;
    }
  }

  private static boolean hasText(StructField label) {
    return !(label.dataType() instanceof NumericType);
  }

  private StructField label(StructType schema) {
    StructField label =
        Layout.cellField(Columns.find(schema, getOrDefault(labelCol()), "labelCol"));
    if (task == Task.REGRESSION && hasText(label)) {
      throw Columns.wrongType(label, "numbers, or use DkmClassifier");
    }
    return label;
  }

  private Options allOptions() {
    Map<String, Object> values = new HashMap<>();
    Map.of(
            maxIter(),
            Option.STEPS,
            batchSize(),
            Option.BATCH,
            stepSize(),
            Option.RATE,
            seed(),
            Option.SEED,
            inducing(),
            Option.INDUCING,
            layers(),
            Option.LAYERS,
            nu(),
            Option.NU)
        .forEach(
            (param, option) -> {
              if (isSet(param)) {
                values.put(option.name(), getOrDefault(param));
              }
            });
    Options base =
        isSet(options())
            ? Host.options(getOrDefault(options()), "The param options")
            : Options.DEFAULTS;
    return base.with(Options.of(values));
  }

  @SuppressWarnings("unchecked") // Each estimator names itself as T.
  private <V> T with(Param<V> param, V value) {
    return (T) set(param, value);
  }
}
