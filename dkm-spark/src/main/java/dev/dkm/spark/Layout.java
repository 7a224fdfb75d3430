package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.spark.internal.Host;
import dev.dkm.spark.internal.Places;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Which of a DataFrame's columns a stage reads, and how their rows become a table or images.
 *
 * @param others the side columns and then, in training, the label
 */
record Layout(Inputs inputs, List<Field> others) implements Serializable {
  /** Checks the schema for an estimator. */
  static Layout ofTraining(
      StructType schema, DkmParams<?> stage, List<Field> others, Options options) {
    List<String> taken = others.stream().map(Field::name).toList();
    if (stage.isSet(stage.inputCols())) {
      List<String> names = List.of(stage.getOrDefault(stage.inputCols()));
      String label = taken.get(taken.size() - 1);
      if (names.stream().anyMatch(Columns.matching(label))) {
        throw new InputException("The label '%s' is among the inputCols; take it out.", label);
      }
      return new Layout(ColumnInputs.of(schema, names, names, gaps(stage)), others);
    }
    StructField field = features(schema, stage);
    if (VectorInputs.holds(field)) {
      return new Layout(VectorInputs.unsettled(field, taken, gaps(stage)), others);
    }
    // An image's label has this name, whatever its column's is.
    List<Field> renamed = new ArrayList<>(others);
    Field label = renamed.remove(others.size() - 1);
    renamed.add(new Field(label.source(), "label", label.gaps()));
    return new Layout(
        new ImageInputs(
            field, imageSize(stage, List.of()), options.get(Option.STRETCH).orElse(false)),
        renamed);
  }

  /** Checks the schema for a model. */
  static Layout of(StructType schema, DkmParams<?> stage, Model model) {
    return new Layout(
        inputs(schema, stage, model),
        Host.sideColumns(model).stream()
            .filter(name -> Columns.has(schema, name))
            .map(name -> new Field(Columns.find(schema, name, "options"), name, Field.Gaps.KEPT))
            .toList());
  }

  private static Inputs inputs(StructType schema, DkmParams<?> stage, Model model) {
    if (model.info().imageShape().isPresent()) {
      var shape = model.info().imageShape().get();
      return new ImageInputs(
          features(schema, stage),
          imageSize(stage, List.of(shape.width(), shape.height(), shape.columns())),
          model.info().reading().get(Option.STRETCH).orElse(false));
    }
    List<String> names = model.info().inputs();
    Places trained = Host.places(model);
    if (stage.isSet(stage.inputCols())) {
      List<String> given = List.of(stage.getOrDefault(stage.inputCols()));
      return ColumnInputs.of(
          schema, ColumnInputs.chosen(given, names, trained), names, gaps(stage));
    }
    if (readsByName(schema, stage, model)) {
      return ColumnInputs.of(schema, names, names, gaps(stage));
    }
    StructField field = features(schema, stage);
    if (!VectorInputs.holds(field)) {
      throw Columns.wrongType(field, "a vector or an array of numbers");
    }
    return VectorInputs.of(field, names, trained, gaps(stage));
  }

  /** A column that is named like an entry of training's vector need not hold the same values. */
  private static boolean readsByName(StructType schema, DkmParams<?> stage, Model model) {
    List<String> names = model.info().inputs();
    Places trained = Host.places(model);
    boolean numbered = VectorInputs.areNumbered(names);
    if (!Columns.has(schema, stage.getOrDefault(stage.featuresCol()))) {
      return !(trained.vector() && numbered);
    }
    StructField field = features(schema, stage);
    // The first release's files say only that Spark made them.
    boolean vector =
        trained.width() > 0
            ? trained.vector()
            : model.info().provenance().containsKey("sampleSha256")
                && VectorInputs.holds(field)
                && (numbered || VectorInputs.entryNames(field).containsAll(names));
    return !vector
        && !stage.isSet(stage.featuresCol())
        && names.stream().allMatch(name -> Columns.has(schema, name));
  }

  private static StructField features(StructType schema, DkmParams<?> stage) {
    return Columns.find(
        schema, stage.getOrDefault(stage.featuresCol()), "featuresCol or inputCols");
  }

  private static List<Integer> imageSize(DkmParams<?> stage, List<Integer> otherwise) {
    return stage.isSet(stage.imageSize())
        ? IntStream.of(stage.getOrDefault(stage.imageSize())).boxed().toList()
        : otherwise;
  }

  private static Field.Gaps gaps(DkmParams<?> stage) {
    return stage.getOrDefault(stage.handleInvalid()).equals("keep")
        ? Field.Gaps.KEPT
        : Field.Gaps.REFUSED;
  }

  /** The DataFrame's columns, in the order in which rows must have them. */
  List<StructField> sources() {
    return Stream.concat(inputs.sources().stream(), others.stream().map(Field::source)).toList();
  }

  /** In training, what the model calls its target. */
  String label() {
    return others.get(others.size() - 1).name();
  }

  Column[] columns() {
    return sources().stream().map(field -> Columns.named(field.name())).toArray(Column[]::new);
  }

  /** At least one row. */
  Dataset read(List<Row> rows) {
    int first = inputs.sources().size();
    return inputs.read(
        rows,
        IntStream.range(0, others.size())
            .mapToObj(i -> others.get(i).read(rows, first + i))
            .toList());
  }
}
