package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import java.io.Serializable;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.image.ImageSchema;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * How a DataFrame's rows become a table or images.
 *
 * @param fields the columns that hold the inputs
 * @param names what a vector's entries are called; if empty, x1, x2 and so on
 * @param size width, height and channels of binary images, or empty
 * @param sides the side columns that are not also among the fields
 */
record Layout(
    Kind kind,
    List<StructField> fields,
    List<String> names,
    List<Integer> size,
    boolean keepGaps,
    List<StructField> sides)
    implements Serializable {
  enum Kind {
    COLUMNS,
    VECTOR,
    BYTES,
    SPARK_IMAGE
  }

  /** Checks the schema. A model passes what it was trained on, and an estimator empty lists. */
  static Layout of(
      StructType schema,
      DkmParams<?> stage,
      List<String> trainedInputs,
      List<Integer> trainedSize) {
    boolean keep = stage.getOrDefault(stage.handleInvalid()).equals("keep");
    String features = stage.getOrDefault(stage.featuresCol());
    List<String> present = List.of(schema.fieldNames());
    boolean byName =
        trainedInputs.isEmpty()
            ? stage.isSet(stage.inputCols())
            : stage.isSet(stage.inputCols())
                || !present.contains(features)
                || (!stage.isSet(stage.featuresCol()) && present.containsAll(trainedInputs));
    if (byName) {
      List<String> wanted =
          trainedInputs.isEmpty() ? List.of(stage.getOrDefault(stage.inputCols())) : trainedInputs;
      return new Layout(
          Kind.COLUMNS,
          wanted.stream().map(name -> cellField(Columns.find(schema, name, "inputCols"))).toList(),
          List.of(),
          List.of(),
          keep,
          List.of());
    }
    StructField field = Columns.find(schema, features, "featuresCol or inputCols");
    DataType type = field.dataType();
    if (type.equals(SQLDataTypes.VectorType())
        || (type instanceof ArrayType array && array.elementType() instanceof NumericType)) {
      List<String> names = entryNames(field);
      // Names that the model does not know leave only the order to go by.
      return new Layout(
          Kind.VECTOR,
          List.of(field),
          names.containsAll(trainedInputs)
              ? names
              : trainedInputs.stream().allMatch(name -> name.matches("x\\d+"))
                  ? List.of()
                  : trainedInputs,
          List.of(),
          keep,
          List.of());
    }
    if (DataType.equalsIgnoreNullability(type, ImageSchema.columnSchema())) {
      return new Layout(Kind.SPARK_IMAGE, List.of(field), List.of(), List.of(), false, List.of());
    }
    List<Integer> size =
        stage.isSet(stage.imageSize())
            ? IntStream.of(stage.getOrDefault(stage.imageSize())).boxed().toList()
            : trainedSize;
    if (!(type instanceof BinaryType) || size.size() != 3) {
      throw Columns.wrongType(
          field, "a vector, an array of numbers, Spark's image type, or binary with imageSize set");
    }
    return new Layout(Kind.BYTES, List.of(field), List.of(), size, false, List.of());
  }

  /** This layout, also reading these columns beside the inputs. */
  Layout withSides(StructType schema, List<String> columns) {
    List<StructField> more =
        columns.stream()
            .distinct()
            .map(name -> cellField(Columns.find(schema, name, "options")))
            .filter(field -> !fields.contains(field))
            .toList();
    return new Layout(kind, fields, names, size, keepGaps, more);
  }

  static StructField cellField(StructField field) {
    DataType type = field.dataType();
    if (!(type instanceof NumericType
        || type instanceof StringType
        || type instanceof BooleanType
        || type instanceof DatetimeType)) {
      throw Columns.wrongType(field, "numbers, text, booleans or dates");
    }
    return field;
  }

  /** At least one row, with the label if one is named. */
  Dataset read(List<Row> rows, @Nullable StructField label) {
    Optional<Column> labels = Optional.ofNullable(label).map(field -> column(rows, field, false));
    if (kind == Kind.BYTES || kind == Kind.SPARK_IMAGE) {
      Images images = images(rows, labels);
      return sides.isEmpty()
          ? images
          : images.with(
              Table.of(
                  Stream.concat(
                          sides.stream().map(field -> column(rows, field, true)), labels.stream())
                      .toList()));
    }
    List<Column> inputs =
        kind == Kind.VECTOR
            ? entries(rows)
            : fields.stream().map(field -> column(rows, field, keepGaps)).toList();
    return new Table(
        Stream.of(
                inputs.stream(),
                sides.stream().map(field -> column(rows, field, true)),
                labels.stream())
            .flatMap(columns -> columns)
            .toList(),
        row -> "A row of the DataFrame",
        Options.DEFAULTS);
  }

  private static List<String> entryNames(StructField field) {
    if (field.dataType() instanceof ArrayType
        || AttributeGroup.fromStructField(field).attributes().isEmpty()) {
      return List.of();
    }
    List<String> names =
        Stream.of(AttributeGroup.fromStructField(field).attributes().get())
            .map(entry -> entry.name().isEmpty() ? "" : entry.name().get())
            .toList();
    return names.contains("") || Set.copyOf(names).size() < names.size() ? List.of() : names;
  }

  private Column column(List<Row> rows, StructField field, boolean mayHaveGaps) {
    Stream<Object> cells =
        rows.stream()
            .map(
                row ->
                    mayHaveGaps ? row.getAs(field.name()) : filled(row.getAs(field.name()), field));
    return field.dataType() instanceof NumericType
        ? Column.of(field.name(), cells.mapToDouble(Layout::number).toArray())
        : Column.of(
            field.name(),
            cells
                .map(
                    cell ->
                        Objects.toString(
                            cell instanceof Timestamp time ? time.toInstant() : cell, ""))
                .toArray(String[]::new));
  }

  private List<Column> entries(List<Row> rows) {
    StructField field = fields.get(0);
    double[][] values =
        rows.stream()
            .map(
                row ->
                    filled(row.getAs(field.name()), field) instanceof Vector vector
                        ? vector.toArray()
                        : row.getList(row.fieldIndex(field.name())).stream()
                            .mapToDouble(Layout::number)
                            .toArray())
            .toArray(double[][]::new);
    int width = names.isEmpty() ? values[0].length : names.size();
    for (double[] row : values) {
      if (row.length != width) {
        throw new InputException(
            "Column '%s' has a row of %d values; give every row %d.",
            field.name(), row.length, width);
      }
      if (!keepGaps && Arrays.stream(row).anyMatch(Double::isNaN)) {
        throw gap(field);
      }
    }
    return IntStream.range(0, width)
        .mapToObj(
            j ->
                Column.of(
                    names.isEmpty() ? "x" + (j + 1) : names.get(j),
                    Stream.of(values).mapToDouble(row -> row[j]).toArray()))
        .toList();
  }

  private Images images(List<Row> rows, Optional<Column> labels) {
    StructField field = fields.get(0);
    List<Object> cells = rows.stream().map(row -> filled(row.getAs(field.name()), field)).toList();
    Shape shape = shape(cells.get(0));
    List<Images.Image> images = new ArrayList<>();
    for (Object cell : cells) {
      if (!shape(cell).equals(shape)) {
        throw new InputException(
            "Column '%s' has images of %s and %s; resize them to one size.",
            field.name(), shape, shape(cell));
      }
      images.add(
          new Images.Image(
              "in column '" + field.name() + "'",
              labels.map(column -> column.text(images.size())).orElse(""),
              cell instanceof Row image ? redFirst(image) : (byte[]) cell));
    }
    return new Images(shape, images);
  }

  private Shape shape(Object cell) {
    return cell instanceof Row image
        ? Shape.image(
            ImageSchema.getHeight(image),
            ImageSchema.getWidth(image),
            Math.min(3, ImageSchema.getNChannels(image)))
        : Shape.image(size.get(1), size.get(0), size.get(2));
  }

  /** Spark keeps colour as blue, green, red and perhaps alpha, which is dropped. */
  private static byte[] redFirst(Row image) {
    byte[] data = ImageSchema.getData(image);
    int stored = ImageSchema.getNChannels(image);
    int channels = Math.min(3, stored);
    byte[] pixels = new byte[data.length / stored * channels];
    for (int i = 0; i < pixels.length; i++) {
      pixels[i] = data[i / channels * stored + channels - 1 - i % channels];
    }
    return pixels;
  }

  private static double number(@Nullable Object cell) {
    return cell == null ? Double.NaN : ((Number) cell).doubleValue();
  }

  private static Object filled(@Nullable Object cell, StructField field) {
    if (cell == null || (cell instanceof Number number && Double.isNaN(number.doubleValue()))) {
      throw gap(field);
    }
    return cell;
  }

  private static InputException gap(StructField field) {
    return new InputException(
        "Column '%s' holds a null or NaN; drop those rows or, for gaps among a table's inputs, set"
            + " handleInvalid to keep.",
        field.name());
  }
}
