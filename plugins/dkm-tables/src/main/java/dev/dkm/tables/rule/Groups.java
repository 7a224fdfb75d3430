package dev.dkm.tables.rule;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.tables.column.Ids;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the column that says which rows are of one patient, customer or site. It has many values
 * with a few rows each, and either the name of an id, or facts in other columns that never change
 * within a value.
 */
final class Groups implements TableRule {
  private static final int FEWEST = 10;

  /** Larger groups are categories, whose effects a kernel can learn in detail. */
  private static final int LARGEST = 30;

  /** With fewer rows for a value, repeats are accidents. */
  private static final double SMALLEST = 1.2;

  /** In a wider table, only names count. */
  private static final int MOST_COLUMNS = 200;

  @Override
  public int order() {
    return 60;
  }

  /** A series has its own folds, and other likelihoods have no effects for groups. */
  @Override
  public Options settle(Case given) {
    if (given.options().hasAny(Option.GROUP, Option.TIME_COLUMN, Option.LIKELIHOOD)
        || given.inputs().size() < 2) {
      return Options.DEFAULTS;
    }
    List<ColumnText> columns = given.inputs().stream().map(given::cells).toList();
    return Cases.open(given).stream()
        .filter(
            cells ->
                Ids.isName(cells.name()) || (columns.size() <= MOST_COLUMNS && mayRepeat(cells)))
        .flatMap(cells -> Levels.of(cells).stream())
        .filter(
            levels ->
                levels.count() >= FEWEST && levels.size() >= SMALLEST && levels.size() <= LARGEST)
        .filter(levels -> Ids.isName(levels.cells().name()) || isEntity(levels, columns))
        .max(
            Comparator.<Levels, Boolean>comparing(levels -> Ids.isName(levels.cells().name()))
                .thenComparing(Levels::count))
        .map(
            levels -> {
              String name = levels.cells().name();
              given
                  .listener()
                  .note(
                      "Column '"
                          + name
                          + "' is a repeated id, and puts the rows into "
                          + levels.count()
                          + " groups (--skip-rules groups makes it an input).");
              return Options.DEFAULTS.with(Option.GROUP, name);
            })
        .orElse(Options.DEFAULTS);
  }

  /** A quick look, which spares most columns of a long table. */
  private static boolean mayRepeat(ColumnText cells) {
    int[] sample = Cases.sample(cells.size(), 1000);
    return IntStream.of(sample).mapToObj(cells::label).distinct().count() * 2 * LARGEST
        >= Math.min(cells.size(), 10 * sample.length);
  }

  /**
   * A year also fixes other columns, but those change smoothly with it. Rows that differ in nothing
   * are copies.
   */
  private static boolean isEntity(Levels levels, List<ColumnText> columns) {
    if ((levels.numeric() && levels.sparseness() > 3)
        || levels.cells().census().dates() > 0
        || levels.cells().hasPeriods()) {
      return false;
    }
    List<ColumnText> fixed = columns.stream().filter(levels::fixes).toList();
    List<ColumnText> facts =
        fixed.stream()
            .filter(
                other ->
                    !other.name().equals(levels.cells().name())
                        && Cases.isNumeric(other)
                        && other.labels().distinct().count()
                            >= Math.max(FEWEST, Math.min(20, levels.count() / 3)))
            .toList();
    return levels.count() >= 2 * FEWEST
        && fixed.size() < columns.size()
        && !facts.isEmpty()
        && !(levels.numeric() && facts.stream().anyMatch(fact -> levels.isSmoothIn(fact::number)));
  }
}
