package dev.dkm.core.internal.preprocess;

import com.google.common.primitives.Doubles;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One column of a table, read as numbers, dates or labels. A cell that does not fit is an error
 * that names it.
 */
final class ColumnText {
  private static final Pattern WHOLE = Pattern.compile("-?\\d++[.,](?!000$)0++");

  /** What people and spreadsheets put in place of a number. */
  private static final Pattern MARK = Pattern.compile("[-.*_/\u2013\u2014]+|#[A-Z/0#]+[!?]?");

  private final Table table;
  private final Column column;
  private final boolean decimalComma;
  private final boolean verbatim;
  private final Conventions gaps;
  private final double[] sentinels;

  /** What the filled cells look like. */
  record Census(int filled, int numbers, int dates, int marks) {
    boolean isText() {
      return 2 * (numbers + dates + marks) < filled;
    }
  }

  ColumnText(Table table, String name) {
    this.table = table;
    this.column = table.column(name);
    this.verbatim =
        name.equals(ImageEncoding.LABEL)
            && table.spelling().get(ImageEncoding.VERBATIM).orElse(false);
    this.decimalComma = table.spelling().get(Option.DECIMAL).filter("comma"::equals).isPresent();
    this.gaps = Conventions.of(table.spelling());
    this.sentinels =
        gaps.missing().stream()
            .mapToDouble(gap -> Cells.number(gap, false))
            .filter(Double::isFinite)
            .toArray();
  }

  /**
   * A label in the form by which it is matched: spreadsheets write 1 as 1.0, and true as TRUE.
   * Three zeros may be thousands.
   */
  static String key(String label) {
    if (label.equalsIgnoreCase("true") || label.equalsIgnoreCase("false")) {
      return label.toLowerCase(Locale.ROOT);
    }
    return label.endsWith("0") && WHOLE.matcher(label).matches()
        ? label.replaceFirst("[.,]0+$", "")
        : Normalizer.normalize(label, Normalizer.Form.NFC);
  }

  /** A label without its case and spaces. */
  static String loose(String label) {
    return key(label).toLowerCase(Locale.ROOT).replaceAll("[\\s\\h]|(?<=\\d)[.,]000$", "");
  }

  String name() {
    return column.name();
  }

  /** The cell's text, or empty for a gap. */
  String label(int row) {
    String cell = Cells.trim(column.text(row));
    boolean named =
        gaps.missing().contains(cell)
            || (sentinels.length > 0
                && Doubles.contains(sentinels, Cells.number(cell, decimalComma)));
    return named || (!verbatim && Cells.isGap(cell) && !gaps.notMissing().contains(cell))
        ? ""
        : cell;
  }

  String first(int row) {
    return Phrases.first(table, row);
  }

  Stream<String> labels() {
    return IntStream.range(0, column.size()).mapToObj(this::label);
  }

  Census census() {
    if (column.numbers().isPresent()) {
      int filled = (int) Arrays.stream(numbers()).filter(Double::isFinite).count();
      return new Census(filled, filled, 0, 0);
    }
    int[] counts = new int[4];
    Map<String, Integer> kinds = new HashMap<>();
    labels()
        .filter(cell -> !cell.isEmpty())
        .forEach(
            cell ->
                counts[
                    Double.isNaN(Cells.number(cell, decimalComma))
                        ? kinds.computeIfAbsent(cell, ColumnText::kind)
                        : 1]++);
    return new Census(IntStream.of(counts).sum(), counts[1], counts[2], counts[3]);
  }

  /** NaN for a gap. */
  double[] numbers() {
    return numbers(false);
  }

  /** The same, where an input may also have a mark such as a dash for a gap. */
  double[] numbers(boolean marksAreGaps) {
    String remedy =
        "a finite number; correct or empty the cell, name it with --missing, or train with"
            + " --categorical or --ignore for the column";
    if (column.numbers().isEmpty()) {
      return read(cell -> Cells.number(cell, decimalComma), remedy, marksAreGaps);
    }
    double[] values = new double[column.size()];
    Arrays.setAll(values, column.numbers().get());
    for (int row = 0; row < values.length; row++) {
      values[row] = Doubles.contains(sentinels, values[row]) ? Double.NaN : values[row];
      if (Double.isInfinite(values[row])) {
        throw wrong(row, remedy);
      }
    }
    return values;
  }

  /** NaN for a gap. */
  double[] days(boolean dayFirst) {
    boolean order = table.spelling().get(Option.DATE_ORDER).map("dmy"::equals).orElse(dayFirst);
    return read(
        cell -> Dates.days(cell, order),
        "a date with the " + (order ? "day" : "month") + " first; correct it, or give --date-order",
        true);
  }

  /**
   * Whether the dates put the day first, from the option or else from a date that reads only one
   * way; empty if none depends on that.
   */
  Optional<Boolean> isDayFirst() {
    Optional<Boolean> given = table.spelling().get(Option.DATE_ORDER).map("dmy"::equals);
    int ambiguous = -1;
    for (int row = 0; given.isEmpty() && row < column.size(); row++) {
      double dayFirst = Dates.days(label(row), true);
      double monthFirst = Dates.days(label(row), false);
      if (Double.isNaN(dayFirst) != Double.isNaN(monthFirst)) {
        return Optional.of(Double.isNaN(monthFirst));
      }
      ambiguous = ambiguous < 0 && Double.compare(dayFirst, monthFirst) != 0 ? row : ambiguous;
    }
    if (ambiguous >= 0) {
      throw wrong(ambiguous, "clear about day and month; give --date-order dmy or mdy");
    }
    return given;
  }

  /** The place in a {@link Census} of a cell that is no finite number, or 0 for text. */
  private static int kind(String cell) {
    // Infinity is a fault in a numeric column, and no sign of a text one.
    return cell.matches("(?i)[+-]?inf(inity)?") ? 1 : Dates.isDate(cell) ? 2 : isMark(cell) ? 3 : 0;
  }

  private static boolean isMark(String cell) {
    return MARK.matcher(cell).matches();
  }

  InputException wrong(int row, String wanted) {
    String cell = column.text(row);
    return new InputException(
        "%s, column '%s': '%s' is not %s.",
        table.place(row),
        name(),
        cell.length() > 60 ? cell.substring(0, 60) + "..." : cell,
        wanted);
  }

  /** NaN for a gap; {@code parse} gives NaN for a cell that is not what is wanted. */
  double[] read(ToDoubleFunction<String> parse, String wanted, boolean marksAreGaps) {
    double[] values = new double[column.size()];
    for (int row = 0; row < values.length; row++) {
      String cell = label(row);
      values[row] = cell.isEmpty() ? Double.NaN : parse.applyAsDouble(cell);
      if (Double.isNaN(values[row])
          && !cell.isEmpty()
          && !(marksAreGaps && isMark(cell))
          && !Cells.isGap(cell)) {
        throw wrong(row, wanted);
      }
    }
    return values;
  }
}
