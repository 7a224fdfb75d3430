package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.spark.internal.Places;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * Inputs that are entries of a vector or an array. Only these entries are read, so a sparse vector
 * is never filled in.
 *
 * @param width of every vector; 0 if that is not known
 * @param entries the place of each input
 */
record VectorInputs(
    StructField source, int width, List<Integer> entries, List<String> names, Field.Gaps gaps)
    implements Inputs {
  static boolean holds(StructField field) {
    return field.dataType().equals(SQLDataTypes.VectorType())
        || (field.dataType() instanceof ArrayType array
            && array.elementType() instanceof NumericType);
  }

  /** For training, which has yet to settle the entries; their names must not be among the taken. */
  static VectorInputs unsettled(StructField source, List<String> taken, Field.Gaps gaps) {
    List<String> names = entryNames(source);
    return new VectorInputs(
        source,
        names.size(),
        List.of(),
        names.stream().anyMatch(taken::contains) ? List.of() : names,
        gaps);
  }

  /** For a model with these inputs. */
  static VectorInputs of(StructField source, List<String> inputs, Places trained, Field.Gaps gaps) {
    List<String> names = entryNames(source);
    boolean byName = Set.copyOf(names).containsAll(inputs);
    VectorInputs found;
    if (byName && (!trained.vector() || names.size() == trained.width())) {
      found =
          new VectorInputs(
              source, names.size(), inputs.stream().map(names::indexOf).toList(), inputs, gaps);
    } else if (trained.width() > 0) {
      found = new VectorInputs(source, trained.width(), trained.places(), inputs, gaps);
    } else if (areNumbered(inputs)) {
      List<Integer> entries =
          inputs.stream().map(name -> Integer.parseInt(name.substring(1)) - 1).toList();
      found = new VectorInputs(source, 0, entries, inputs, gaps);
    } else {
      List<Integer> entries = IntStream.range(0, inputs.size()).boxed().toList();
      found = new VectorInputs(source, inputs.size(), entries, inputs, gaps);
    }
    if (!(source.dataType() instanceof ArrayType)
        && AttributeGroup.fromStructField(source).size() >= 0) {
      found.check(AttributeGroup.fromStructField(source).size());
    }
    return found;
  }

  /** Whether these are the names that entries get for lack of their own. */
  static boolean areNumbered(List<String> names) {
    return names.stream().allMatch(name -> name.matches("x[1-9]\\d{0,8}"));
  }

  /** Those in the column's metadata, if each entry has one of its own. */
  static List<String> entryNames(StructField field) {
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

  @Override
  public List<StructField> sources() {
    return List.of(source);
  }

  @Override
  public Dataset read(List<Row> rows, List<Column> others) {
    List<Vector> vectors = rows.stream().map(this::vector).toList();
    vectors.forEach(vector -> check(vector.size()));
    return Inputs.table(
        Stream.concat(
                IntStream.range(0, entries.size())
                    .mapToObj(
                        j ->
                            Column.of(
                                names.get(j),
                                vectors.stream()
                                    .mapToDouble(vector -> entry(vector, entries.get(j)))
                                    .toArray())),
                others.stream())
            .toList());
  }

  @Override
  public Places places(List<String> kept) {
    Map<String, Integer> places =
        IntStream.range(0, names.size())
            .boxed()
            .collect(Collectors.toMap(names::get, entries::get));
    return new Places(
        width, kept.stream().map(name -> Objects.requireNonNull(places.get(name))).toList(), true);
  }

  @Override
  public void traits(Row first, Row row, Consumer<Trait> found) {
    Vector usual = vector(first);
    Vector vector = vector(row);
    if (vector.size() != usual.size()) {
      throw wrongWidth(vector.size(), usual.size());
    }
    for (Vector either : List.of(usual, vector)) {
      for (int at : either.toSparse().indices()) {
        if (Double.isNaN(entry(vector, at))) {
          found.accept(new Trait(Trait.Kind.ENTRY_GAP, at, ""));
        } else if (vector.apply(at) != usual.apply(at)) {
          found.accept(new Trait(Trait.Kind.ENTRY_DIFFERS, at, ""));
        }
      }
    }
  }

  @Override
  public Inputs settled(Row first, Set<Trait> traits) {
    List<Integer> varying =
        traits.stream()
            .filter(
                trait ->
                    trait.kind == Trait.Kind.ENTRY_DIFFERS || trait.kind == Trait.Kind.ENTRY_GAP)
            .map(trait -> trait.place)
            .distinct()
            .sorted()
            .toList();
    if (varying.isEmpty()) {
      throw new InputException(
          "Column '%s' is the same in every row; give inputs that vary.", source.name());
    }
    int size = vector(first).size();
    check(size);
    return new VectorInputs(
        source,
        size,
        varying,
        varying.stream().map(at -> names.isEmpty() ? "x" + (at + 1) : names.get(at)).toList(),
        gaps);
  }

  @Override
  public long bytes() {
    return (long) Double.BYTES * entries.size();
  }

  private Vector vector(Row row) {
    return Field.filled(row.get(0), source) instanceof Vector vector
        ? vector
        : Vectors.dense(row.getList(0).stream().mapToDouble(Field::number).toArray());
  }

  private double entry(Vector vector, int at) {
    double value = vector.apply(at);
    if (Double.isNaN(value) && gaps != Field.Gaps.KEPT) {
      throw Field.gap(source);
    }
    return value;
  }

  private void check(int size) {
    int least = width > 0 ? width : entries.stream().mapToInt(at -> at + 1).max().orElse(0);
    if (width > 0 ? size != width : size < least) {
      throw wrongWidth(size, least);
    }
  }

  private InputException wrongWidth(int size, int wanted) {
    return new InputException(
        "Column '%s' has a row of %d values; give every row %d.", source.name(), size, wanted);
  }
}
