package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import java.io.Serializable;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A DataFrame's column of numbers, text, booleans or dates.
 *
 * @param name what the model calls it
 */
record Field(StructField source, String name, Gaps gaps) implements Serializable {
  /** What a null or NaN means. */
  enum Gaps {
    KEPT,
    REFUSED,
    /** Empty text is refused too, since it would be no label. */
    LABEL
  }

  Field {
    DataType type = source.dataType();
    if (!(type instanceof NumericType
        || type instanceof StringType
        || type instanceof BooleanType
        || type instanceof DatetimeType)) {
      throw Columns.wrongType(source, "numbers, text, booleans or dates");
    }
  }

  boolean isNumeric() {
    return source.dataType() instanceof NumericType;
  }

  /** The cells at one place of some rows. */
  Column read(List<Row> rows, int at) {
    IntFunction<@Nullable Object> cells =
        i -> gaps == Gaps.KEPT ? rows.get(i).get(at) : filled(rows.get(i).get(at), source);
    if (!isNumeric()) {
      return Column.of(
          name,
          IntStream.range(0, rows.size())
              .mapToObj(i -> text(cells.apply(i)))
              .toArray(String[]::new));
    }
    double[] numbers = new double[rows.size()];
    Arrays.setAll(numbers, i -> number(cells.apply(i)));
    return Column.of(name, numbers);
  }

  static double number(@Nullable Object cell) {
    return cell == null ? Double.NaN : ((Number) cell).doubleValue();
  }

  static boolean isGap(@Nullable Object cell) {
    return cell == null || (cell instanceof Number number && Double.isNaN(number.doubleValue()));
  }

  static Object filled(@Nullable Object cell, StructField field) {
    if (cell == null || isGap(cell)) {
      throw gap(field);
    }
    return cell;
  }

  static InputException gap(StructField field) {
    return new InputException(
        "Column '%s' holds a null or NaN; drop those rows or, for gaps among a table's inputs, set"
            + " handleInvalid to keep.",
        field.name());
  }

  private String text(@Nullable Object cell) {
    String text = Objects.toString(cell instanceof Timestamp time ? time.toInstant() : cell, "");
    if (gaps == Gaps.LABEL && text.isBlank()) {
      throw new InputException(
          "Column '%s' holds an empty label; name that class, or drop those rows.", source.name());
    }
    return text;
  }
}
