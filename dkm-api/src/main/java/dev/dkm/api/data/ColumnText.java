package dev.dkm.api.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.internal.Dates;
import dev.dkm.api.internal.Phrases;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table, read as numbers, dates or labels. A cell that does not fit is an error
 * that names it.
 */
public final class ColumnText {
  private static final double MOST_SLIPS = 0.05;
  private static final Pattern LIMIT = Pattern.compile("([<>]=?|[\u2264\u2265])\\h*");
  private static final Pattern WHOLE = Pattern.compile("-?\\d++[.,](?!000$)0++");

  /** What people and spreadsheets put in place of a number. */
  private static final Pattern MARK = Pattern.compile("[-.*_/\u2013\u2014]+|#[A-Z/0#]+[!?]?");

  private final Table table;
  private final Column column;
  private final boolean decimalComma;
  private final boolean verbatim;
  private final List<String> missing;
  private final List<String> notMissing;
  private final double[] sentinels;
  private @Nullable Census census;

  /**
   * What the filled cells look like.
   *
   * @param marks cells such as a dash, which people put in place of a number
   */
  public record Census(int filled, int numbers, int dates, int marks) {
    /** Whether most are none of the three. */
    public boolean isText() {
      return 2 * (numbers + dates + marks) < filled;
    }

    /** Whether so many are all but a few, which are then slips and no sign of another kind. */
    public boolean isMostly(int count) {
      return filled - count <= MOST_SLIPS * filled;
    }
  }

  /** A table's column, under that table's spellings of numbers, dates and gaps. */
  public ColumnText(Table table, String name) {
    this.table = table;
    this.column = table.column(name);
    this.verbatim = column.isVerbatim();
    this.decimalComma = table.spelling().get(Option.DECIMAL).filter("comma"::equals).isPresent();
    this.missing = table.spelling().get(Option.MISSING).orElse(List.of());
    this.notMissing = table.spelling().get(Option.NOT_MISSING).orElse(List.of());
    this.sentinels =
        missing.stream()
            .mapToDouble(gap -> Cells.number(gap, false))
            .filter(Double::isFinite)
            .toArray();
  }

  /** A number of rows, for a message. */
  public static String rows(long count) {
    return count + (count == 1 ? " row" : " rows");
  }

  /** Some labels in quotes, for a message; a long list is cut short. */
  public static String quoted(Collection<String> labels) {
    return Phrases.list(labels);
  }

  /** Numbers of days since 1970 as a column of dates, spelled so that they read in only one way. */
  public static Column dates(String name, double[] days) {
    return Column.of(name, Arrays.stream(days).mapToObj(Dates::spell).toArray(String[]::new));
  }

  /** The number of cells. */
  public int size() {
    return column.size();
  }

  /**
   * A label in the form by which it is matched: spreadsheets write 1 as 1.0, and true as TRUE.
   * Three zeros may be thousands.
   */
  public static String key(String label) {
    if (label.equalsIgnoreCase("true") || label.equalsIgnoreCase("false")) {
      return label.toLowerCase(Locale.ROOT);
    }
    return label.endsWith("0") && WHOLE.matcher(label).matches()
        ? label.replaceFirst("[.,]0+$", "")
        : Normalizer.normalize(label, Normalizer.Form.NFC);
  }

  /** A label without its case and spaces. */
  public static String loose(String label) {
    return key(label).toLowerCase(Locale.ROOT).replaceAll("[\\s\\h]|(?<=\\d)[.,]000$", "");
  }

  public String name() {
    return column.name();
  }

  /** The cell's text, or empty for a gap. */
  public String label(int row) {
    String cell = Cells.trim(column.text(row));
    boolean named =
        missing.contains(cell)
            || (sentinels.length > 0 && isSentinel(Cells.number(cell, decimalComma)));
    return named || (!verbatim && Cells.isGap(cell) && !notMissing.contains(cell)) ? "" : cell;
  }

  /** Whether its source says that the column is text, whatever its cells look like. */
  public boolean isDeclaredText() {
    return column
        .example()
        .filter(example -> !Typed.isNumber(example) && !Typed.isDate(example))
        .isPresent();
  }

  /**
   * The same cells, of which a census counts what they look like, whatever their source declares.
   */
  public ColumnText interpreted() {
    return !isDeclaredText()
        ? this
        : new ColumnText(
            new Table(
                List.of(
                    Column.of(
                        name(),
                        IntStream.range(0, size()).mapToObj(column::text).toArray(String[]::new))),
                table::place,
                table.spelling()),
            name());
  }

  /** Names a row as the first of several, for a message. */
  public String first(int row) {
    return " (first: " + table.place(row) + ")";
  }

  public Stream<String> labels() {
    return IntStream.range(0, column.size()).mapToObj(this::label);
  }

  /** Counts the kinds of cell. */
  public Census census() {
    if (census == null) {
      census = count();
    }
    return census;
  }

  /** A cell's number, or NaN if it has none. A limit such as {@code <53} counts as its number. */
  public double number(int row) {
    return column
        .numbers()
        .map(all -> all.applyAsDouble(row))
        .map(value -> isSentinel(value) ? Double.NaN : value)
        .orElseGet(() -> numberOrLimit(label(row)));
  }

  /** -1 for a cell that says that its value is below a number, 1 for above, and otherwise 0. */
  public int side(int row) {
    String cell = column.numbers().isPresent() ? "" : label(row);
    return !isLimit(cell) || Double.isNaN(numberOrLimit(cell))
        ? 0
        : "<\u2264".indexOf(cell.charAt(0)) >= 0 ? -1 : 1;
  }

  /**
   * Whether every filled cell is a month, a quarter or a date without separators, all of which
   * {@link #days} reads.
   */
  public boolean hasPeriods() {
    return !isDeclaredText()
        && labels().allMatch(cell -> cell.isEmpty() || !Double.isNaN(Dates.period(cell)));
  }

  /** The same cells, of which some more spellings are gaps. */
  public ColumnText withGaps(List<String> more) {
    return new ColumnText(
        new Table(
            List.of(column),
            table::place,
            table
                .spelling()
                .with(Option.MISSING, Stream.concat(missing.stream(), more.stream()).toList())),
        name());
  }

  /** Whether the user has said that a spelling is a value, and no gap. */
  public boolean isValue(String cell) {
    return notMissing.contains(cell);
  }

  private static boolean isLimit(String cell) {
    return !cell.isEmpty() && "<>\u2264\u2265".indexOf(cell.charAt(0)) >= 0;
  }

  private double numberOrLimit(String cell) {
    return Cells.number(isLimit(cell) ? LIMIT.matcher(cell).replaceFirst("") : cell, decimalComma);
  }

  /** Whether every row has a whole number of its own. */
  public boolean isSerial() {
    Set<Double> seen = new HashSet<>();
    return IntStream.range(0, size())
        .mapToDouble(row -> Cells.number(label(row), decimalComma && column.numbers().isEmpty()))
        .allMatch(value -> value == Math.rint(value) && seen.add(value));
  }

  private Census count() {
    if (column.numbers().isPresent()) {
      int filled = (int) Arrays.stream(numbers()).filter(Double::isFinite).count();
      return new Census(filled, filled, 0, 0);
    }
    if (column.example().isPresent()) {
      int filled =
          (int)
              IntStream.range(0, size())
                  .filter(
                      row ->
                          isDeclaredText() ? !label(row).isEmpty() : column.value(row).isPresent())
                  .count();
      return new Census(filled, 0, isDeclaredText() ? 0 : filled, 0);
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
  public double[] numbers() {
    return numbers(false);
  }

  /**
   * The same, where an input may also have a mark such as a dash for a gap, or a limit for a
   * number.
   */
  public double[] numbers(boolean input) {
    String remedy =
        "a finite number; correct or empty the cell, name it with --missing, or train with"
            + " --categorical or --ignore for the column";
    if (column.numbers().isEmpty()) {
      return read(
          cell ->
              cell.indexOf(':') > 0
                  ? Typed.seconds(cell)
                  : input ? numberOrLimit(cell) : Cells.number(cell, decimalComma),
          remedy,
          input);
    }
    double[] values = new double[column.size()];
    Arrays.setAll(values, column.numbers().get());
    for (int row = 0; row < values.length; row++) {
      values[row] = isSentinel(values[row]) ? Double.NaN : values[row];
      if (Double.isInfinite(values[row])) {
        throw wrong(row, remedy);
      }
    }
    return values;
  }

  /** Days since 1970, or NaN for a gap. {@link Option#DATE_ORDER} overrides the order. */
  public double[] days(DateOrder order) {
    return days(order, Dates.USUAL_CENTURY);
  }

  /** The same, where a year of two digits lies in the hundred from {@code century} on. */
  public double[] days(DateOrder order, int century) {
    if (hasDeclaredDates()) {
      return IntStream.range(0, size())
          .mapToDouble(
              row ->
                  column
                      .value(row)
                      .filter(date -> missing.isEmpty() || !label(row).isEmpty())
                      .map(Typed::days)
                      .orElse(Double.NaN))
          .toArray();
    }
    DateOrder used = givenOrder().orElse(order);
    return read(
        cell -> {
          double days = Dates.days(cell, used, century);
          return Double.isNaN(days) ? Dates.period(cell) : days;
        },
        "a date with the "
            + used.name().replaceFirst("_.*", "").toLowerCase(Locale.ROOT)
            + " first; correct it, or give --date-order",
        true);
  }

  /**
   * From the option, or else from the dates themselves; empty if none depends on it.
   *
   * @param yearFirstToo whether a year of two digits may come first
   */
  public Optional<DateOrder> dateOrder(boolean yearFirstToo) {
    return givenOrder()
        .or(() -> hasDeclaredDates() ? Optional.empty() : new DateOrders(this).find(yearFirstToo));
  }

  private Optional<DateOrder> givenOrder() {
    return table
        .spelling()
        .get(Option.DATE_ORDER)
        .map(
            Map.of(
                    "dmy",
                    DateOrder.DAY_FIRST,
                    "mdy",
                    DateOrder.MONTH_FIRST_WITH_DOTS,
                    "ymd",
                    DateOrder.YEAR_FIRST)
                ::get);
  }

  private boolean hasDeclaredDates() {
    return column.example().filter(Typed::isDate).isPresent();
  }

  /** The place in a {@link Census} of a cell that is no finite number, or 0 for text. */
  private static int kind(String cell) {
    // Infinity is a fault in a numeric column, and no sign of a text one.
    return cell.matches("(?i)[+-]?inf(inity)?") ? 1 : Dates.isDate(cell) ? 2 : isMark(cell) ? 3 : 0;
  }

  private static boolean isMark(String cell) {
    return MARK.matcher(cell).matches();
  }

  public InputException wrong(int row, String wanted) {
    String cell = column.text(row);
    return new InputException(
        "%s, column '%s': '%s' is not %s.",
        table.place(row),
        name(),
        cell.length() > 60 ? cell.substring(0, 60) + "..." : cell,
        wanted);
  }

  /** NaN for a gap; {@code parse} gives NaN for a cell that is not what is wanted. */
  public double[] read(ToDoubleFunction<String> parse, String wanted, boolean marksAreGaps) {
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

  private boolean isSentinel(double value) {
    for (double sentinel : sentinels) {
      if (sentinel == value) {
        return true;
      }
    }
    return false;
  }
}
