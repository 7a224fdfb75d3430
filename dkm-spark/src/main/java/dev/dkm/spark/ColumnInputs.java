package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.spark.internal.Places;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Inputs that each have a column. */
record ColumnInputs(List<Field> fields) implements Inputs {
  /** Reads each of the sources under one of the names. */
  static ColumnInputs of(
      StructType schema, List<String> sources, List<String> names, Field.Gaps gaps) {
    return new ColumnInputs(
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    new Field(
                        Columns.find(schema, sources.get(i), "inputCols"), names.get(i), gaps))
            .toList());
  }

  /**
   * Of the columns given to a model, those for its inputs: by name, or else in training's order.
   */
  static List<String> chosen(List<String> given, List<String> inputs, Places trained) {
    if (inputs.stream().allMatch(name -> given.stream().anyMatch(Columns.matching(name)))) {
      return inputs;
    }
    if (given.size() == trained.width()) {
      return trained.places().stream().map(given::get).toList();
    }
    if (given.size() == inputs.size()) {
      return given;
    }
    throw new InputException(
        "inputCols has %d columns and the model was trained on %d; give one for each, in the same"
            + " order.",
        given.size(), Math.max(trained.width(), inputs.size()));
  }

  @Override
  public List<StructField> sources() {
    return fields.stream().map(Field::source).toList();
  }

  @Override
  public Dataset read(List<Row> rows, List<Column> others) {
    List<String> taken = others.stream().map(Column::name).toList();
    // A side column may also be listed among the inputs.
    return Inputs.table(
        Stream.concat(
                IntStream.range(0, fields.size())
                    .filter(at -> !taken.contains(fields.get(at).name()))
                    .mapToObj(at -> fields.get(at).read(rows, at)),
                others.stream())
            .toList());
  }

  @Override
  public Places places(List<String> names) {
    List<String> all = fields.stream().map(Field::name).toList();
    return new Places(all.size(), names.stream().map(all::indexOf).toList(), false);
  }

  @Override
  public long bytes() {
    return (long) Double.BYTES * fields.size();
  }
}
