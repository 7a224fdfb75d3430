package dev.dkm.core.internal.data;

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
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A model's preprocessing, fitted on its training rows.
 *
 * @param inputs a table's columns; empty for images
 * @param noiseColumn the column of known measurement errors, or empty
 * @param typicalNoise their mean variance in the model's units, for rows that have none
 */
public record Encoder(
    List<Input> inputs, Shape features, Targets targets, String noiseColumn, double typicalNoise) {
  static final String LABEL = "label";
  private static final double[] UNIT =
      IntStream.range(0, 256).mapToDouble(value -> value / 255.0).toArray();

  /** Writes a row's features. */
  private interface Rows {
    void write(int row, double[] into);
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
    Rows rows =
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
    double[] errors =
        data instanceof Table table && !noiseColumn.isEmpty() && table.has(noiseColumn)
            ? errors(table)
            : new double[0];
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
      public double knownNoise(int row, double level) {
        if (errors.length == 0 || Double.isNaN(errors[row])) {
          return typicalNoise;
        }
        Scaling scaling = targets.scalings().get(0);
        double sd =
            errors[row] / scaling.sd() / (targets.log() ? Math.exp(scaling.decode(level)) : 1);
        return sd * sd;
      }
    };
  }

  private double[] errors(Table table) {
    ColumnText column = new ColumnText(table, noiseColumn);
    double[] values = column.numbers();
    IntStream.range(0, values.length)
        .filter(row -> values[row] < 0)
        .findFirst()
        .ifPresent(
            row -> {
              throw column.wrong(row, "a standard deviation; give 0 or more");
            });
    return values;
  }

  private Rows pixels(Images given, Listener listener) {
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

  private Rows cells(Table table, Listener listener) {
    int width = features.columns();
    if ((long) table.rows() * width > Integer.MAX_VALUE - 64) {
      throw new InputException(
          "%d rows of %d features exceed the limit of 2^31 values; use --limit %d, or Spark.",
          table.rows(), width, Integer.MAX_VALUE / width - 64);
    }
    double[] values = new double[table.rows() * width];
    int at = 0;
    for (Input input : inputs) {
      input.encode(table, values, at, width, listener);
      at += input.width();
    }
    return (row, into) -> System.arraycopy(values, row * width, into, 0, width);
  }
}
