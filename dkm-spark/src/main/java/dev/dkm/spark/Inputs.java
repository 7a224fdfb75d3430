package dev.dkm.spark;

import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.spark.internal.Places;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;

/** A model's inputs, which stand first in each row. */
sealed interface Inputs extends Serializable permits ColumnInputs, VectorInputs, ImageInputs {
  /** The DataFrame's columns that hold them. */
  List<StructField> sources();

  /** At least one row, with some other columns of the same rows. */
  Dataset read(List<Row> rows, List<Column> others);

  /** Where the inputs with these names lie. */
  Places places(List<String> names);

  /** Reports the ways in which a row's vector or image differs from the first's. */
  default void traits(Row first, Row row, Consumer<Trait> found) {}

  /** These inputs, given the first row and the traits of all rows. */
  default Inputs settled(Row first, Set<Trait> traits) {
    return this;
  }

  /** The bytes that one row takes once it is read. */
  long bytes();

  static Table table(List<Column> columns) {
    return new Table(columns, row -> "A row of the DataFrame", Options.DEFAULTS);
  }
}
