package dev.dkm.spark;

import com.google.common.base.Suppliers;
import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Cells;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.attribute.NumericAttribute;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that a model appends, and their values.
 *
 * @param places each class's entry in the vectors
 * @param width of the vectors
 */
record Outputs(List<Output> columns, List<Integer> places, int width) implements Serializable {
  /** Larger labels are codes, and a vector that they indexed would be nearly all zeros. */
  private static final int MOST_ENTRIES = 1 << 16;

  enum Kind {
    MEAN,
    SD,
    NUMBER,
    TEXT,
    PROBABILITY,
    RAW
  }

  record Output(StructField field, Kind kind, int target) implements Serializable {}

  static Outputs ofRegression(DkmParams<?> stage, List<String> targets) {
    List<Output> columns = new ArrayList<>();
    Metadata numeric = NumericAttribute.defaultAttr().toMetadata();
    for (int target = 0; target < targets.size(); target++) {
      for (Kind kind : List.of(Kind.MEAN, Kind.SD)) {
        String name = stage.getOrDefault(kind == Kind.MEAN ? stage.predictionCol() : stage.sdCol());
        String prefix = targets.size() > 1 && !name.isEmpty() ? targets.get(target) + "_" : "";
        columns.add(output(prefix + name, DataTypes.DoubleType, numeric, kind, target));
      }
    }
    return new Outputs(wanted(columns), List.of(), 0);
  }

  /**
   * For a classifier.
   *
   * @param classes none before training
   * @param declared how many the label's metadata counted
   */
  static Outputs ofClasses(
      StructType schema, DkmParams<?> stage, boolean text, List<String> classes, int declared) {
    List<Double> labels = classes.stream().map(label -> Cells.number(label, false)).toList();
    boolean indices =
        !text
            && !classes.isEmpty()
            && labels.stream().allMatch(at -> at >= 0 && at < MOST_ENTRIES && at % 1 == 0);
    List<Integer> places = new ArrayList<>();
    labels.forEach(label -> places.add(indices ? label.intValue() : places.size()));
    int width =
        Math.max(indices ? declared : 0, places.stream().mapToInt(at -> at + 1).max().orElse(0));
    Metadata vectors =
        width == 0 ? Metadata.empty() : new AttributeGroup("classes", width).toMetadata();
    String raw = stage.getOrDefault(stage.rawPredictionCol());
    // The first release had no such column, so its pipelines may have another stage's.
    boolean taken = !stage.isSet(stage.rawPredictionCol()) && Columns.has(schema, raw);
    return new Outputs(
        wanted(
            List.of(
                output(
                    stage.getOrDefault(stage.predictionCol()),
                    text ? DataTypes.StringType : DataTypes.DoubleType,
                    indices
                        ? NominalAttribute.defaultAttr().withNumValues(width).toMetadata()
                        : Metadata.empty(),
                    text ? Kind.TEXT : Kind.NUMBER,
                    0),
                output(
                    stage.getOrDefault(stage.probabilityCol()),
                    SQLDataTypes.VectorType(),
                    vectors,
                    Kind.PROBABILITY,
                    0),
                output(taken ? "" : raw, SQLDataTypes.VectorType(), vectors, Kind.RAW, 0))),
        places,
        width);
  }

  private static Output output(
      String name, DataType type, Metadata metadata, Kind kind, int target) {
    return new Output(new StructField(name, type, false, metadata), kind, target);
  }

  private static List<Output> wanted(List<Output> columns) {
    return columns.stream().filter(column -> !column.field().name().isEmpty()).toList();
  }

  StructType appendedTo(StructType schema) {
    StructType result = schema;
    for (Output column : columns) {
      if (Columns.has(result, column.field().name())) {
        throw new InputException(
            "The DataFrame already has a column '%s'; rename it or the output.",
            column.field().name());
      }
      result = result.add(column.field());
    }
    return result;
  }

  /** Those of one row. */
  Stream<Object> values(Predictions predictions, int row) {
    double[] probabilities = places.isEmpty() ? new double[0] : probabilities(predictions, row);
    Supplier<Estimate> first = Suppliers.memoize(() -> predictions.estimate(row));
    IntFunction<Estimate> estimate =
        target -> target == 0 ? first.get() : predictions.estimate(row, target);
    return columns.stream()
        .map(
            column ->
                switch (column.kind()) {
                  case MEAN -> estimate.apply(column.target()).mean();
                  case SD -> estimate.apply(column.target()).sd();
                  case NUMBER -> Cells.number(predictions.label(row), false);
                  case TEXT -> predictions.label(row);
                  case PROBABILITY -> Vectors.dense(probabilities);
                  case RAW -> Vectors.dense(margins(probabilities));
                });
  }

  private double[] probabilities(Predictions predictions, int row) {
    double[] own = predictions.probabilities(row);
    double[] all = new double[width];
    for (int i = 0; i < own.length; i++) {
      all[places.get(i)] = own[i];
    }
    return all;
  }

  /** As logistic regression's: the log-odds of two classes, or else what softmax undoes. */
  private static double[] margins(double[] probabilities) {
    double[] logs =
        Arrays.stream(probabilities).map(p -> Math.log(Math.max(p, Double.MIN_NORMAL))).toArray();
    return logs.length == 2 ? new double[] {logs[0] - logs[1], logs[1] - logs[0]} : logs;
  }
}
