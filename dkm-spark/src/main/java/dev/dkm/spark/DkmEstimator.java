package dev.dkm.spark;

import com.google.common.base.Throwables;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.spark.internal.Host;
import java.io.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkException;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.MetadataUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.functions;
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

  @Override
  public IntParam maxIter() {
    return DkmParams.super.maxIter();
  }

  @Override
  public IntParam batchSize() {
    return DkmParams.super.batchSize();
  }

  @Override
  public DoubleParam stepSize() {
    return DkmParams.super.stepSize();
  }

  @Override
  public IntParam seed() {
    return DkmParams.super.seed();
  }

  @Override
  public IntParam inducing() {
    return DkmParams.super.inducing();
  }

  @Override
  public IntParam layers() {
    return DkmParams.super.layers();
  }

  @Override
  public DoubleParam nu() {
    return DkmParams.super.nu();
  }

  @Override
  public Param<String> options() {
    return DkmParams.super.options();
  }

  @Override
  public IntParam numPartitions() {
    return DkmParams.super.numPartitions();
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

  /** Sets {@link #weightCol}. */
  public T setWeightCol(String name) {
    return with(weightCol(), name);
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
    layout(schema, allOptions());
    return (task == Task.REGRESSION
            ? Outputs.ofRegression(this, List.of(""))
            : Outputs.ofClasses(schema, this, !label(schema).isNumeric(), List.of(), 0))
        .appendedTo(schema);
  }

  @Override
  public DkmModel fit(Dataset<?> frame) {
    StructType schema = frame.schema();
    transformSchema(schema);
    Field label = label(schema);
    Options options = allOptions().with(Option.TASK, task);
    int partitions =
        isSet(numPartitions())
            ? (Integer) getOrDefault(numPartitions())
            : frame.sparkSession().sparkContext().defaultParallelism();
    Dataset<?> counted =
        options.get(Option.WEIGHT_COLUMN).isEmpty()
            ? frame
            : frame.filter(
                functions.not(
                    Columns.named(options.get(Option.WEIGHT_COLUMN).get())
                        .try_cast("double")
                        .eqNullSafe(0)));
    try {
      // With the estimator's id, its params also address the model.
      DkmModel model =
          DkmModel.of(
              uid, Driver.fit(counted, settled -> layout(schema, settled), options, partitions));
      model.set(model.textLabels(), !label.isNumeric());
      if (task == Task.CLASSIFICATION && label.isNumeric()) {
        Object declared = MetadataUtils.getNumClasses(label.source()).getOrElse(() -> 0);
        model.set(model.declaredClasses(), declared);
      }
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

  Layout layout(StructType schema, Options options) {
    List<Field> others = new ArrayList<>();
    for (String name : Host.sideColumns(options)) {
      boolean weight = options.get(Option.WEIGHT_COLUMN).filter(name::equals).isPresent();
      others.add(
          new Field(
              Columns.find(schema, name, weight ? "weightCol" : "options"),
              name,
              weight ? Field.Gaps.REFUSED : Field.Gaps.KEPT));
    }
    others.add(label(schema));
    return Layout.ofTraining(schema, this, others, options);
  }

  private Field label(StructType schema) {
    StructField source = Columns.find(schema, getOrDefault(labelCol()), "labelCol");
    Field label = new Field(source, source.name(), Field.Gaps.LABEL);
    if (task == Task.REGRESSION && !label.isNumeric()) {
      throw Columns.wrongType(source, "numbers, or use DkmClassifier");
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
    if (isSet(weightCol()) && !getOrDefault(weightCol()).isEmpty()) {
      values.put(Option.WEIGHT_COLUMN.name(), getOrDefault(weightCol()));
    }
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
