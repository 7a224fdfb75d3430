package dev.dkm.core.internal.preprocess;

import com.google.common.base.Suppliers;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.format.EncoderEntry;
import dev.dkm.core.internal.format.ShapeEntry;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A model's preprocessing, fitted on its training rows.
 *
 * @param rules the edition of {@link Rules#encoding}
 * @param inputs a table's columns; empty for images
 * @param pixels the scaling of an image's values
 */
public record Encoder(
    int rules,
    List<InputColumn> inputs,
    Shape features,
    Scaling pixels,
    Targets targets,
    List<SideInput> sides,
    Conventions spelling,
    Offered offered) {

  /** Writes a row's features. */
  interface FeatureWriter {
    void write(int row, double[] into);
  }

  public static Encoder of(EncoderEntry entry) {
    return new Encoder(
        Rules.known(entry.rules(), 1).encoding(),
        entry.inputs().stream().map(InputColumn::of).toList(),
        entry.features().toShape(),
        entry.pixels().stream().map(Scaling::of).findFirst().orElse(Scaling.NONE),
        Targets.of(entry.targets()),
        entry.sides().stream().map(SideInput::of).toList(),
        new Conventions(entry.missing(), entry.notMissing(), entry.decimalComma()),
        new Offered(entry.offered(), entry.places(), entry.vector()));
  }

  public EncoderEntry toEntry() {
    return new EncoderEntry(
        rules,
        inputs.stream().map(InputColumn::toEntry).toList(),
        ShapeEntry.of(features),
        pixels.equals(Scaling.NONE) ? List.of() : List.of(pixels.toEntry()),
        targets.toEntry(),
        sides.stream().map(SideInput::toEntry).toList(),
        spelling.missing(),
        spelling.notMissing(),
        spelling.decimalComma(),
        offered.count(),
        offered.places(),
        offered.vector());
  }

  public Encoder with(Offered others) {
    return new Encoder(rules, inputs, features, pixels, targets, sides, spelling, others);
  }

  public boolean takesImages() {
    return inputs.isEmpty();
  }

  /**
   * Each row's value of a number or a date among the inputs, as the model sees it but in its own
   * units.
   */
  public double[] values(String name, Examples examples) {
    int at =
        inputs.stream()
            .takeWhile(input -> !input.name().equals(name))
            .mapToInt(InputColumn::width)
            .sum();
    InputColumn column =
        inputs.stream()
            .filter(
                input ->
                    input.name().equals(name)
                        && input.kind() != InputColumn.Kind.CATEGORY
                        && !input.gapFlag())
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "The time column '%s' must be an input with a number or a date in every"
                            + " row; dkm inspect shows how it is read.",
                        name));
    double[] row = new double[features.size()];
    return IntStream.range(0, examples.size())
        .mapToDouble(
            i -> {
              examples.features(i, row);
              return column.scaling().decode(row[at]);
            })
        .toArray();
  }

  /** An image set's labels and columns as a table, or the table itself. */
  public static Table labels(Dataset data) {
    return data instanceof Images images ? ImageEncoding.labels(images) : (Table) data;
  }

  /** The rows that have a target. */
  public Dataset labelled(Dataset data, Listener listener) {
    return TrainingData.labelled(seen(data, listener), targets.names(), rules, listener);
  }

  /** With the inputs of another model, and its targets if they are the same as these. */
  public Encoder following(Encoder other) {
    return new Encoder(
        other.rules,
        other.inputs,
        other.features,
        other.pixels,
        other.targets.covers(targets) ? other.targets : targets,
        sides,
        spelling,
        other.offered);
  }

  /**
   * The data under this edition of the rules. Images in class folders have their label as a target
   * of any name.
   */
  private Dataset seen(Dataset given, Listener listener) {
    Dataset data =
        Conventions.matched(
            spelling.applied(given),
            Stream.of(
                    inputs.stream().map(InputColumn::name),
                    targets.names().stream(),
                    sides.stream().map(SideInput::column))
                .flatMap(names -> names)
                .toList(),
            listener);
    if (data instanceof Table table
        && table.spelling().get(Option.SPARSE).orElse(false)
        && !takesImages()) {
      return new Table(
          Stream.concat(
                  table.columns().stream(),
                  inputs.stream()
                      .filter(input -> !table.has(input.name()))
                      .map(input -> Column.of(input.name(), new double[table.rows()])))
              .toList(),
          table::place,
          table.spelling());
    }
    if (data instanceof Images != takesImages()) {
      throw new InputException(
          "The model takes %s; give it the same kind of data that it was trained on.",
          takesImages() ? "images, not a table" : "a table, not images");
    }
    if (data instanceof Table table && Precomputed.holds(inputs)) {
      return Precomputed.ofNewRows(table, inputs, targets.names());
    }
    String target = targets.names().get(0);
    if (data instanceof Images images && !labels(images).has(target)) {
      Table table = labels(images);
      return images.with(
          table.with(
              Column.of(
                  target,
                  IntStream.range(0, images.rows())
                      .mapToObj(row -> images.get(row).label())
                      .toArray(String[]::new))));
    }
    return ImageEncoding.under(rules, data);
  }

  /** Targets are read only when they are first asked for, so predicting never trips over them. */
  public Examples encode(Dataset given, Listener listener) {
    Dataset data = seen(given, listener);
    List<BitSet> unseen = new ArrayList<>();
    FeatureWriter rows =
        data instanceof Images images
            ? ImageEncoding.features(images, features, pixels, listener)
            : cells((Table) data, unseen, listener);
    Supplier<List<double[]>> y =
        Suppliers.memoize(
            () -> {
              Table labels = labels(data);
              return IntStream.range(0, targets.names().size())
                  .mapToObj(
                      target ->
                          labels.has(targets.names().get(target))
                              ? targets.encode(labels, target)
                              : DoubleStream.generate(() -> Double.NaN)
                                  .limit(data.rows())
                                  .toArray())
                  .toList();
            });
    List<Supplier<double[]>> sideCells = sides.stream().map(side -> cells(side, data)).toList();
    int weight =
        sides.stream().map(SideInput::name).toList().indexOf(SideColumns.WEIGHT.option().name());
    Supplier<List<IntFunction<Optional<String>>>> unusual =
        Suppliers.memoize(
            () ->
                inputs.stream()
                    .filter(input -> !Precomputed.holds(inputs))
                    .map(input -> input.flags((Table) data))
                    .toList());
    return new Examples() {
      @Override
      public List<String> flags(int row) {
        return unusual.get().stream().flatMap(column -> column.apply(row).stream()).toList();
      }

      @Override
      public int size() {
        return data.rows();
      }

      @Override
      public void features(int row, double[] into) {
        rows.write(row, into);
      }

      @Override
      public double target(int row, int index) {
        return y.get().get(index)[row];
      }

      @Override
      public void targets(int row, double[] into) {
        for (int j = 0; j < targets.outputs(); j++) {
          double value =
              targets.task() == Task.REGRESSION ? target(row, j) : target(row, 0) == j ? 1 : 0;
          into[j] = Double.isNaN(value) ? 0 : value;
        }
      }

      @Override
      public double side(int row, int index) {
        return sides.get(index).value(sideCells.get(index).get()[row], target(row, 0), targets);
      }

      @Override
      public double side(int row, int index, double level) {
        return sides.get(index).isWeight()
            ? 1
            : sides.get(index).value(sideCells.get(index).get()[row], level, targets);
      }

      @Override
      public double weight(int row) {
        return weight < 0 ? 1 : side(row, weight);
      }

      @Override
      public List<BitSet> unseen() {
        return unseen;
      }
    };
  }

  /** Only training asks for weights, so predicting never trips over them. */
  private static Supplier<double[]> cells(SideInput side, Dataset data) {
    return side.isWeight()
        ? Suppliers.memoize(() -> side.read(labels(data)))
        : Suppliers.ofInstance(side.read(labels(data)));
  }

  private FeatureWriter cells(Table table, List<BitSet> unseen, Listener listener) {
    int width = features.columns();
    if ((long) table.rows() * width > Integer.MAX_VALUE - 64) {
      throw new InputException(
          "%d rows of %d features exceed the limit of 2^31 values; use --limit %d, or Spark.",
          table.rows(), width, Integer.MAX_VALUE / width - 64);
    }
    double[] values = new double[table.rows() * width];
    int at = 0;
    for (InputColumn input : inputs) {
      unseen.add(input.encode(table, values, at, width, listener));
      at += input.width();
    }
    return (row, into) -> System.arraycopy(values, row * width, into, 0, width);
  }
}
