package dev.dkm.core.internal.preprocess;

import com.google.common.hash.Hashing;
import dev.dkm.api.InputException;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.DateOrder;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.files.format.EncoderEntry;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * How one of a table's columns becomes a side column.
 *
 * @param fallback the value of a gap, and of every row of a table without the column
 * @param dayFirst how dates are read
 * @param classFactors what each class's values are multiplied by, or empty
 */
public record SideInput(
    String name,
    String column,
    SideColumn.Kind kind,
    double fallback,
    boolean dayFirst,
    List<Double> classFactors) {
  private static final Map<String, Double> FLAGS =
      Map.of("1", 1.0, "true", 1.0, "yes", 1.0, "0", 0.0, "false", 0.0, "no", 0.0);

  /** The weight of a gap in a target. Noise is divided by it, so it cannot be 0. */
  private static final double GAP = 1e-9;

  /** Ids as numbers. As a side column they reach wherever a model keeps its rows. */
  static SideInput group(String column) {
    return new SideInput(
        SideColumn.GROUP, column, SideColumn.Kind.NUMBER, SideColumn.NO_GROUP, false, List.of());
  }

  boolean isGroup() {
    return name.equals(SideColumn.GROUP);
  }

  /** A number stands for itself, so that the cells that {@link #cell} gives back read the same. */
  private static double id(ColumnText ids, int row) {
    String key = ColumnText.key(ids.label(row));
    return key.isEmpty()
        ? Double.NaN
        : key.matches("-?\\d{1,15}")
            ? Double.parseDouble(key)
            : (double) (Hashing.farmHashFingerprint64().hashUnencodedChars(key).asLong() >> 16);
  }

  static SideInput fit(SideColumn side, String column, Table table, Targets targets) {
    boolean deviation = side.kind() == SideColumn.Kind.DEVIATION;
    if (deviation && targets.scalings().size() != 1) {
      throw new InputException(
          "%s takes one numeric target; train a model for each.", side.option());
    }
    ColumnText text = new ColumnText(table, column);
    boolean dayFirst =
        side.kind() == SideColumn.Kind.NUMBER
            && hasDates(text)
            && text.dateOrder(false).orElse(DateOrder.DAY_FIRST) == DateOrder.DAY_FIRST;
    SideInput open =
        new SideInput(side.option().name(), column, side.kind(), Double.NaN, dayFirst, List.of());
    double[] cells = open.read(table);
    double[] levels = deviation ? targets.encode(table, 0) : cells;
    double fallback =
        switch (side.kind()) {
          case FLAG, BOUND -> 0;
          case WEIGHT -> 1;
          case NUMBER, DEVIATION ->
              IntStream.range(0, cells.length)
                  .mapToDouble(row -> open.value(cells[row], levels[row], targets))
                  .filter(Double::isFinite)
                  .average()
                  .orElse(0);
        };
    return new SideInput(open.name, column, side.kind(), fallback, dayFirst, List.of());
  }

  /** These weights, with the same total for each class and the same total in all. */
  SideInput balanced(Table table, Targets targets) {
    double[] cells = read(table);
    double[] classes = targets.encode(table, 0);
    double[] totals = new double[targets.outputs()];
    for (int row = 0; row < cells.length; row++) {
      totals[(int) classes[row]] += value(cells[row], classes[row], targets);
    }
    double each = Arrays.stream(totals).average().orElseThrow();
    return new SideInput(
        name,
        column,
        kind,
        fallback,
        dayFirst,
        Arrays.stream(totals).mapToObj(total -> each / total).toList());
  }

  /** Whether only training reads it. */
  public boolean isWeight() {
    return kind == SideColumn.Kind.WEIGHT;
  }

  static SideInput of(EncoderEntry.SideEntry entry) {
    return new SideInput(
        entry.name(),
        entry.column(),
        SideColumn.Kind.valueOf(entry.kind()),
        entry.fallback(),
        entry.dayFirst(),
        entry.classFactors());
  }

  EncoderEntry.SideEntry toEntry() {
    return new EncoderEntry.SideEntry(name, column, kind.name(), fallback, dayFirst, classFactors);
  }

  /** The cells as numbers; NaN for a gap. */
  double[] read(Table table) {
    if (column.isEmpty() || !table.has(column)) {
      return DoubleStream.generate(() -> Double.NaN).limit(table.rows()).toArray();
    }
    ColumnText text = new ColumnText(table, column);
    if (isGroup()) {
      return IntStream.range(0, table.rows()).mapToDouble(row -> id(text, row)).toArray();
    }
    if (name.startsWith(SideColumn.FILLED)) {
      return text.labels().mapToDouble(cell -> cell.isEmpty() ? GAP : 1).toArray();
    }
    return switch (kind) {
      case NUMBER ->
          hasDates(text)
              ? text.days(dayFirst ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST)
              : text.numbers();
      case FLAG, BOUND ->
          text.read(
              cell -> FLAGS.getOrDefault(ColumnText.key(cell).toLowerCase(Locale.ROOT), Double.NaN),
              "a flag; give 1 or 0, true or false, or yes or no",
              false);
      case WEIGHT -> notNegative(text, "a weight");
      case DEVIATION -> notNegative(text, "a standard deviation");
    };
  }

  /** A cell in the model's units, for a target at this level in those units. */
  double value(double cell, double level, Targets targets) {
    if (Double.isNaN(cell) || kind != SideColumn.Kind.DEVIATION) {
      return (Double.isNaN(cell) ? fallback : cell)
          * (classFactors.isEmpty() ? 1 : classFactors.get((int) level));
    }
    Scaling scaling = targets.scalings().get(0);
    double sd = cell / scaling.sd() / (targets.log() ? Math.exp(scaling.decode(level)) : 1);
    return sd * sd;
  }

  /** The reverse of {@link #value}. */
  double cell(double value, double level, Targets targets) {
    if (value == SideColumn.NO_GROUP) {
      return Double.NaN;
    }
    return kind == SideColumn.Kind.DEVIATION
        ? Math.sqrt(value / value(1, level, targets))
        : kind == SideColumn.Kind.WEIGHT ? value / value(1, level, targets) : value;
  }

  private static boolean hasDates(ColumnText text) {
    ColumnText.Census census = text.interpreted().census();
    return census.dates() > census.numbers();
  }

  private static double[] notNegative(ColumnText text, String what) {
    double[] values = text.numbers();
    for (int row = 0; row < values.length; row++) {
      if (values[row] < 0) {
        throw text.wrong(row, what + "; give 0 or more");
      }
    }
    return values;
  }
}
