package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Task;
import java.util.List;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns that estimators and models agree on. */
final class Columns {
  private Columns() {}

  static void setDefaults(DkmParams<?> stage) {
    stage.setDefault(stage.featuresCol(), "features");
    stage.setDefault(stage.handleInvalid(), "error");
    stage.setDefault(stage.labelCol(), "label");
    stage.setDefault(stage.predictionCol(), "prediction");
    stage.setDefault(stage.sdCol(), "sd");
    stage.setDefault(stage.probabilityCol(), "probability");
  }

  static StructField find(StructType schema, String name, String param) {
    if (!List.of(schema.fieldNames()).contains(name)) {
      throw new InputException(
          "The DataFrame has no column '%s'; set %s, or add it to %s.",
          name, param, List.of(schema.fieldNames()));
    }
    return schema.apply(name);
  }

  static InputException wrongType(StructField field, String wanted) {
    return new InputException(
        "Column '%s' has the type %s; cast it to %s.",
        field.name(), field.dataType().simpleString(), wanted);
  }

  /** The schema with two columns for each target, or for the classes. */
  static StructType withOutputs(
      StructType schema, DkmParams<?> stage, Task task, boolean textLabels, List<String> targets) {
    StructType result = schema;
    for (String target : targets) {
      String prefix = targets.size() > 1 ? target + "_" : "";
      result =
          add(
              result,
              prefix + stage.getOrDefault(stage.predictionCol()),
              textLabels ? DataTypes.StringType : DataTypes.DoubleType);
      result =
          task == Task.REGRESSION
              ? add(result, prefix + stage.getOrDefault(stage.sdCol()), DataTypes.DoubleType)
              : add(result, stage.getOrDefault(stage.probabilityCol()), SQLDataTypes.VectorType());
    }
    return result;
  }

  private static StructType add(StructType schema, String name, DataType type) {
    if (List.of(schema.fieldNames()).contains(name)) {
      throw new InputException(
          "The DataFrame already has a column '%s'; rename it or the output.", name);
    }
    return schema.add(name, type, false);
  }
}
