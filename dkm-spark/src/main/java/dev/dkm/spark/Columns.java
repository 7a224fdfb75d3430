package dev.dkm.spark;

import dev.dkm.api.InputException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds a DataFrame's columns, as Spark does. */
final class Columns {
  private Columns() {}

  static void setDefaults(DkmParams<?> stage) {
    stage.setDefault(stage.featuresCol(), "features");
    stage.setDefault(stage.handleInvalid(), "error");
    stage.setDefault(stage.labelCol(), "label");
    stage.setDefault(stage.predictionCol(), "prediction");
    stage.setDefault(stage.sdCol(), "sd");
    stage.setDefault(stage.probabilityCol(), "probability");
    stage.setDefault(stage.rawPredictionCol(), "rawPrediction");
  }

  /** Accepts the names that Spark takes for this one. */
  static Predicate<String> matching(String name) {
    return SQLConf.get().caseSensitiveAnalysis() ? name::equals : name::equalsIgnoreCase;
  }

  static boolean has(StructType schema, String name) {
    return Stream.of(schema.fieldNames()).anyMatch(matching(name));
  }

  static StructField find(StructType schema, String name, String param) {
    List<String> found = Stream.of(schema.fieldNames()).filter(matching(name)).toList();
    if (found.isEmpty()) {
      throw new InputException(
          "The DataFrame has no column '%s'; set %s, or add it to %s.",
          name, param, List.of(schema.fieldNames()));
    }
    if (found.size() > 1) {
      throw new InputException(
          "The DataFrame has %d columns named '%s'; drop or rename all but one.",
          found.size(), name);
    }
    return schema.apply(found.get(0));
  }

  /** The column of just this name, whatever dots it has. */
  static Column named(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  static InputException wrongType(StructField field, String wanted) {
    return new InputException(
        "Column '%s' has the type %s; cast it to %s.",
        field.name(), field.dataType().simpleString(), wanted);
  }
}
