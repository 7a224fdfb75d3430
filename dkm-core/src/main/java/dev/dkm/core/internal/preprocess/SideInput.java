package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.core.internal.format.EncoderEntry;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * How one of a table's columns becomes a side column.
 *
 * @param fallback the value of a gap, and of every row of a table without the column
 * @param dayFirst how dates are read
 */
public record SideInput(
    String name, String column, SideColumn.Kind kind, double fallback, boolean dayFirst) {
  private static final Map<String, Double> FLAGS =
      Map.of("1", 1.0, "true", 1.0, "yes", 1.0, "0", 0.0, "false", 0.0, "no", 0.0);

  static SideInput fit(SideColumn side, String column, Table table, Targets targets) {
    boolean deviation = side.kind() == SideColumn.Kind.DEVIATION;
    if (deviation && targets.scalings().size() != 1) {
      throw new InputException(
          "%s takes one numeric target; train a model for each.", side.option());
    }
    ColumnText text = new ColumnText(table, column);
    boolean dayFirst = side.kind() == SideColumn.Kind.NUMBER && hasDates(text) && text.isDayFirst();
    SideInput open = new SideInput(side.option().name(), column, side.kind(), Double.NaN, dayFirst);
    double[] cells = open.read(table);
    double[] levels = deviation ? targets.encode(table, 0) : cells;
    double fallback =
        side.kind() == SideColumn.Kind.FLAG
            ? 0
            : IntStream.range(0, cells.length)
                .mapToDouble(row -> open.value(cells[row], levels[row], targets))
                .filter(Double::isFinite)
                .average()
                .orElse(0);
    return new SideInput(open.name, column, side.kind(), fallback, dayFirst);
  }

  static SideInput of(EncoderEntry.SideEntry entry) {
    return new SideInput(
        entry.name(),
        entry.column(),
        SideColumn.Kind.valueOf(entry.kind()),
        entry.fallback(),
        entry.dayFirst());
  }

  EncoderEntry.SideEntry toEntry() {
    return new EncoderEntry.SideEntry(name, column, kind.name(), fallback, dayFirst);
  }

  /** The cells as numbers; NaN for a gap. */
  double[] read(Table table) {
    if (!table.has(column)) {
      return DoubleStream.generate(() -> Double.NaN).limit(table.rows()).toArray();
    }
    ColumnText text = new ColumnText(table, column);
    return switch (kind) {
      case NUMBER -> hasDates(text) ? text.days(dayFirst) : text.numbers();
      case FLAG ->
          text.read(
              cell -> FLAGS.getOrDefault(ColumnText.key(cell).toLowerCase(Locale.ROOT), Double.NaN),
              "a flag; give 1 or 0, true or false, or yes or no");
      case DEVIATION -> notNegative(text, "a standard deviation");
    };
  }

  /** A cell in the model's units, for a target at this level in those units. */
  double value(double cell, double level, Targets targets) {
    if (Double.isNaN(cell) || kind != SideColumn.Kind.DEVIATION) {
      return Double.isNaN(cell) ? fallback : cell;
    }
    Scaling scaling = targets.scalings().get(0);
    double sd = cell / scaling.sd() / (targets.log() ? Math.exp(scaling.decode(level)) : 1);
    return sd * sd;
  }

  private static boolean hasDates(ColumnText text) {
    ColumnText.Census census = text.census();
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
