package dev.dkm.core.internal.preprocess;

import com.google.common.base.Suppliers;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.format.EncoderEntry;
import dev.dkm.core.internal.format.ShapeEntry;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A model's preprocessing, fitted on its training rows.
 *
 * @param rules the edition of {@link Rules#encoding}
 * @param inputs a table's columns; empty for images
 */
public record Encoder(
    int rules, List<InputColumn> inputs, Shape features, Targets targets, List<SideInput> sides) {
  static final String LABEL = "label";
  private static final double[] UNIT =
      IntStream.range(0, 256).mapToDouble(value -> value / 255.0).toArray();

  /** Writes a row's features. */
  private interface FeatureWriter {
    void write(int row, double[] into);
  }

  public static Encoder of(EncoderEntry entry) {
    return new Encoder(
        Rules.known(entry.rules(), 1).encoding(),
        entry.inputs().stream().map(InputColumn::of).toList(),
        entry.features().toShape(),
        Targets.of(entry.targets()),
        entry.sides().stream().map(SideInput::of).toList());
  }

  public EncoderEntry toEntry() {
    return new EncoderEntry(
        rules,
        inputs.stream().map(InputColumn::toEntry).toList(),
        ShapeEntry.of(features),
        targets.toEntry(),
        sides.stream().map(SideInput::toEntry).toList());
  }

  public boolean takesImages() {
    return inputs.isEmpty();
  }

  /** An image set's labels as a table, or the table itself. */
  public static Table labels(Dataset data) {
    if (data instanceof Images images) {
      String[] labels =
          IntStream.range(0, images.rows())
              .mapToObj(row -> images.get(row).label())
              .toArray(String[]::new);
      return new Table(
          List.of(Column.of(LABEL, labels)),
          row -> "Image " + images.get(row).name(),
          Options.DEFAULTS);
    }
    return (Table) data;
  }

  /** Targets are read only when they are first asked for, so predicting never trips over them. */
  public Examples encode(Dataset data, Listener listener) {
    if (data instanceof Images != takesImages()) {
      throw new InputException(
          "The model takes %s; give it the same kind of data that it was trained on.",
          takesImages() ? "images, not a table" : "a table, not images");
    }
    FeatureWriter rows =
        data instanceof Images images ? pixels(images, listener) : cells((Table) data, listener);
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
    List<double[]> sideCells = sides.stream().map(side -> side.read(labels(data))).toList();
    return new Examples() {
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
          into[j] =
              targets.task() == Task.REGRESSION ? target(row, j) : target(row, 0) == j ? 1 : 0;
        }
      }

      @Override
      public double side(int row, int index, double level) {
        return sides.get(index).value(sideCells.get(index)[row], level, targets);
      }
    };
  }

  private FeatureWriter pixels(Images given, Listener listener) {
    if (!given.shape().equals(features)) {
      listener.note(
          "Converted the images to the model's "
              + features.width()
              + "x"
              + features.height()
              + " pixels with "
              + features.columns()
              + " channels.");
    }
    Images images = given.convert(features);
    return (row, into) -> {
      byte[] pixels = images.get(row).pixels();
      for (int i = 0; i < pixels.length; i++) {
        into[i] = UNIT[pixels[i] & 255];
      }
    };
  }

  private FeatureWriter cells(Table table, Listener listener) {
    int width = features.columns();
    if ((long) table.rows() * width > Integer.MAX_VALUE - 64) {
      throw new InputException(
          "%d rows of %d features exceed the limit of 2^31 values; use --limit %d, or Spark.",
          table.rows(), width, Integer.MAX_VALUE / width - 64);
    }
    double[] values = new double[table.rows() * width];
    int at = 0;
    for (InputColumn input : inputs) {
      input.encode(table, values, at, width, listener);
      at += input.width();
    }
    return (row, into) -> System.arraycopy(values, row * width, into, 0, width);
  }
}
