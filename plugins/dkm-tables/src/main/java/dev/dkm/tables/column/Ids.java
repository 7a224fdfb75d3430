package dev.dkm.tables.column;

import dev.dkm.api.data.ColumnText;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.regex.Pattern;

/** Tells columns that name or count things from those that measure them. */
public final class Ids {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i:|id|index|idx|row|no\\.?|#|row ?(names?|number)|unnamed:?"
              + " ?\\d*|__index_level_\\d+__|.*[ _.-]id|id[ _.-].*)|.*[a-z](Id|ID)");

  /** Fewer whole numbers in a row may well be settings. */
  private static final int FEWEST_ROWS = 20;

  /** A counter has gaps where rows were split off or removed. */
  private static final double SPARSEST = 2;

  private Ids() {}

  /** Whether a column's name says that it is an id. */
  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /**
   * Whether a column only numbers the rows: each has a whole number of its own, and those leave few
   * gaps.
   */
  static boolean isCounter(ColumnText cells) {
    if (cells.size() < FEWEST_ROWS || !cells.isSerial()) {
      return false;
    }
    DoubleSummaryStatistics range = Arrays.stream(cells.numbers(true)).summaryStatistics();
    return range.getMax() - range.getMin() < SPARSEST * cells.size();
  }
}
