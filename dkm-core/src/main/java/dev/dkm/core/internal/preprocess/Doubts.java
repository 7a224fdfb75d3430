package dev.dkm.core.internal.preprocess;

import com.google.common.primitives.Doubles;
import dev.dkm.api.Listener;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Warnings about cells that are read by the rules, and may have been meant otherwise. */
final class Doubts {
  private static final Pattern SENTINEL = Pattern.compile("-?9{3,}(\\.9+)?|-99(\\.9+)?");

  private Doubts() {}

  /** NA in a column of text may be Namibia. */
  static void aboutGaps(Table table, Listener listener) {
    List<String> columns =
        table.columns().stream()
            .filter(
                column -> {
                  ColumnText text = new ColumnText(table, column.name());
                  return column.numbers().isEmpty()
                      && IntStream.range(0, table.rows())
                          .anyMatch(
                              row ->
                                  Cells.trim(column.text(row)).equals("NA")
                                      && text.label(row).isEmpty())
                      && text.census().isText();
                })
            .map(Column::name)
            .toList();
    if (!columns.isEmpty()) {
      listener.warning(
          "NA is read as a gap among the text of "
              + Phrases.list(columns)
              + "; if it is a value, give --not-missing NA.");
    }
  }

  /**
   * Returns whether a run of nines lies far outside the other values, as a logger's mark for a gap
   * does.
   */
  static boolean aboutSentinels(ColumnText column, double[] values, Listener listener) {
    DoubleSummaryStatistics all =
        Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    boolean found = false;
    for (double end :
        all.getCount() == 0 ? new double[0] : new double[] {all.getMin(), all.getMax()}) {
      if (SENTINEL.matcher(Phrases.number(end)).matches()) {
        DoubleSummaryStatistics rest =
            Arrays.stream(values)
                .filter(
                    value ->
                        Double.isFinite(value)
                            && !SENTINEL.matcher(Phrases.number(value)).matches())
                .summaryStatistics();
        if (rest.getCount() > 0
            && (Math.max(rest.getMin() - end, end - rest.getMax()) > rest.getMax() - rest.getMin()
                || (end < 0 && rest.getMin() >= 0))) {
          found = true;
          listener.warning(
              "Column '"
                  + column.name()
                  + "' holds '"
                  + Phrases.number(end)
                  + "' in "
                  + Arrays.stream(values).filter(value -> value == end).count()
                  + " rows"
                  + column.first(Doubles.indexOf(values, end))
                  + ", far from its other values; if that marks a gap, give --missing "
                  + Phrases.number(end)
                  + ".");
        }
      }
    }
    return found;
  }

  static void aboutSpellings(String name, Collection<String> labels, Listener listener) {
    List<String> alike =
        labels.stream()
            .collect(Collectors.groupingBy(ColumnText::loose, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(group -> group.size() > 1)
            .flatMap(List::stream)
            .toList();
    if (!alike.isEmpty()) {
      listener.warning(
          "Column '"
              + name
              + "' has "
              + Phrases.list(alike)
              + ", which are kept apart; spell those alike that mean the same.");
    }
  }

  /** Whole numbers from 1 may be grades or classes. */
  static void aboutCodes(String name, double[] values, Listener listener) {
    double[] codes =
        Arrays.stream(values).filter(Double::isFinite).distinct().limit(11).sorted().toArray();
    if (codes.length > 2
        && codes.length <= 10
        && values.length >= 5 * codes.length
        && IntStream.range(0, codes.length).allMatch(i -> codes[i] == i + 1)) {
      listener.warning(
          "The target '"
              + name
              + "' runs from 1 to "
              + codes.length
              + " and is read as a number; if these are classes, give --task classification.");
    }
  }
}
