package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * How a table is laid out and spelled, as its first rows show.
 *
 * @param skipped the lines above the table
 */
record Dialect(
    char delimiter,
    boolean quotes,
    int skipped,
    boolean header,
    int firstLine,
    boolean decimalComma) {
  private static final int MOST_HEADER_ROWS = 5;
  private static final int SAMPLE_CHARACTERS = 1 << 20;
  private static final int SAMPLE_ROWS = 1000;

  /**
   * In order of preference: a file with semicolons and decimal commas also splits evenly at commas.
   */
  private static final String DELIMITERS = "\t;,|";

  private record Row(int line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  static Dialect sniff(Text text, Options options, Listener listener) throws IOException {
    int given = options.get(Option.SKIP_LINES).orElse(0);
    String sample = sample(text, given);
    boolean quotes = options.get(Option.QUOTES).orElse(true);
    char delimiter =
        options
            .get(Option.DELIMITER)
            .map(value -> value.charAt(0))
            .orElseGet(() -> delimiter(sample, quotes));
    List<Row> all = parse(sample, delimiter, quotes);
    if (all.isEmpty()) {
      throw new InputException(
          "%s holds no complete row; check that it is a table, and that its quotes are closed.",
          text.source().name());
    }
    List<Row> untitled =
        options.get(Option.SKIP_LINES).isPresent() ? all : all.subList(titles(all), all.size());
    int headers = options.get(Option.HEADER).orElse(true) ? headerRows(untitled) : 0;
    int names =
        headers > 1 && options.get(Option.SKIP_LINES).isEmpty()
            ? names(untitled.subList(0, headers), options.get(Option.TARGET).orElse(List.of()))
            : 0;
    List<Row> rows = untitled.subList(names, untitled.size());
    if (rows.size() < all.size()) {
      listener.note(
          "Skipped " + rows.get(0).line() + " lines above the table (--skip-lines changes that).");
    }
    boolean header = options.get(Option.HEADER).orElseGet(() -> headers > 1 || isHeader(rows));
    int extra = Math.max(0, headers - names - 1);
    if (extra > 0) {
      listener.note(
          "Skipped "
              + extra
              + " more lines of the header, such as units, from line "
              + (given + rows.get(1).line() + 1)
              + " on.");
    }
    if (header && options.get(Option.HEADER).isEmpty() && isNumbering(rows)) {
      listener.note(
          "The first line numbers the columns, and is read as their names (--no-header changes"
              + " that).");
    }
    int firstLine = given + 1 + (header ? rows.get(extra).line() + 1 : rows.get(0).line());
    if (!header && options.get(Option.HEADER).isEmpty()) {
      listener.note(
          "The table has no header, so its columns are named 1, 2 and so on (--header changes"
              + " that).");
    }
    Dialect open =
        new Dialect(delimiter, quotes, given + rows.get(0).line(), header, firstLine, false);
    String mark = options.get(Option.DECIMAL).orElse("");
    boolean comma =
        mark.equals("comma")
            || (!mark.equals("point")
                && open.marks(text).isComma(!mark.isEmpty(), text.source().name(), listener));
    return new Dialect(delimiter, quotes, open.skipped, header, firstLine, comma);
  }

  Records open(Text text) throws IOException {
    return new Records(text, delimiter, quotes, skipped);
  }

  /**
   * Reads on past the sample until something is clear, so that a long file reads as a short one.
   */
  private DecimalMark marks(Text text) throws IOException {
    DecimalMark marks = new DecimalMark(delimiter);
    try (Records records = open(text)) {
      long cells = 0;
      for (List<String> row = records.next(); row != null; row = records.next()) {
        boolean sampling =
            records.line() - firstLine < SAMPLE_ROWS && cells < SAMPLE_CHARACTERS / 16;
        cells += row.size();
        if (records.line() >= firstLine
            && marks.add(row.stream().map(Cells::trim).toList(), records.line())
            && !sampling
            && marks.isSettled()) {
          break;
        }
      }
    }
    return marks;
  }

  /**
   * The leading rows that have words where the table's later rows have numbers: names, and perhaps
   * units.
   */
  private static int headerRows(List<Row> rows) {
    List<Row> later =
        rows.subList(Math.min(MOST_HEADER_ROWS, rows.size() - 1), Math.min(rows.size(), 50));
    int[] numeric =
        IntStream.range(0, width(later))
            .filter(
                j ->
                    later.stream().map(row -> row.cell(j)).anyMatch(Dialect::isNumber)
                        && later.stream()
                            .map(row -> row.cell(j))
                            .allMatch(cell -> isNumber(cell) || Cells.isGap(cell)))
            .toArray();
    int count = 0;
    while (count < Math.min(MOST_HEADER_ROWS, rows.size() - 1)) {
      Row row = rows.get(count);
      long words =
          IntStream.of(numeric)
              .mapToObj(row::cell)
              .filter(cell -> !Cells.isGap(cell) && !isNumber(cell) && !cell.matches("[.*]+|#.*"))
              .count();

      // A logger's first line may hold anything. A row of data has some value that recurs or is a
      // date.
      if (count > 0
          && (words == 0
              || row.cells().stream()
                  .anyMatch(
                      cell ->
                          isNumber(cell)
                              || cell.matches("\\d+[-/.].*")
                              || (!Cells.isGap(cell)
                                  && later.stream()
                                      .anyMatch(other -> other.cells().contains(cell)))))) {
        break;
      }
      count++;
    }
    return count;
  }

  /** Which of several header rows has the names. */
  private static int names(List<Row> headers, List<String> targets) {
    IntFunction<List<String>> cells = i -> headers.get(i).cells();
    return IntStream.concat(
            IntStream.range(0, headers.size())
                .filter(i -> !targets.isEmpty() && cells.apply(i).containsAll(targets)),
            IntStream.range(0, headers.size())
                .filter(
                    i ->
                        cells.apply(i).stream().noneMatch(Dialect::isNumber)
                            && Set.copyOf(cells.apply(i)).size() == cells.apply(i).size()))
        .findFirst()
        .orElse(0);
  }

  /**
   * What pandas writes for columns without names: 0, 1, 2 and so on, after an empty cell or above
   * fractions.
   */
  private static boolean isNumbering(List<Row> rows) {
    List<String> top = rows.get(0).cells();
    int index = top.get(0).isEmpty() ? 1 : 0;
    return top.size() > 1
        && IntStream.range(index, top.size())
            .allMatch(j -> top.get(j).equals(Integer.toString(j - index)))
        && (index == 1
            ? rows.size() > 1 && rows.get(1).cell(0).matches("\\d+")
            : rows.size() > 2
                && IntStream.range(0, top.size())
                    .anyMatch(
                        j ->
                            rows.stream().skip(1).allMatch(row -> !row.cell(j).matches("-?\\d*"))));
  }

  private static String sample(Text text, int skipped) throws IOException {
    StringBuilder sample = new StringBuilder();
    try (BufferedReader in = new BufferedReader(text.open())) {
      int count = -skipped;
      for (String line = in.readLine();
          line != null && count < SAMPLE_ROWS && sample.length() < SAMPLE_CHARACTERS;
          line = in.readLine()) {
        if (count++ >= 0) {
          sample.append(line).append('\n');
        }
      }
    }
    return sample.toString();
  }

  /** The one that splits the most rows into the same number of cells. */
  private static char delimiter(String sample, boolean quotes) {
    char best = ',';
    double most = 0.5;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      List<Row> rows = parse(sample, DELIMITERS.charAt(i), quotes);
      int width = width(rows);
      double share =
          (double) rows.stream().filter(row -> row.cells().size() == width).count() / rows.size();
      if (width > 1 && (share > most || (share == 0.5 && most == 0.5))) {
        best = DELIMITERS.charAt(i);
        most = Math.nextUp(share);
      }
    }
    return most == 0.5 && isAligned(sample, quotes) ? ' ' : best;
  }

  /** Whether spaces part numbers into even rows, and do not only part their thousands. */
  private static boolean isAligned(String sample, boolean quotes) {
    List<Row> rows = parse(sample, ' ', quotes);
    int width = width(rows);
    List<Row> even = rows.stream().filter(row -> row.cells().size() == width).toList();
    return width > 1
        && even.size() > 0.8 * rows.size() - 3
        && 2
                * even.stream()
                    .filter(
                        row ->
                            row.cells().stream().anyMatch(Dialect::isNumber)
                                && !isNumber(String.join(" ", row.cells())))
                    .count()
            >= even.size()
        && even.get(0).cells().stream().noneMatch(Dialect::isNumber)
            == rows.get(titles(rows)).cells().stream().noneMatch(Dialect::isNumber)
        && rows.get(0).cells().size() > 1;
  }

  /** The rows that are not blank, up to any quote that the sample leaves open. */
  private static List<Row> parse(String sample, char delimiter, boolean quotes) {
    List<Row> rows = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(sample, Records.format(delimiter, quotes))) {
      int line = 0;
      for (CSVRecord record : parser) {
        Row row =
            new Row(line, Records.cells(record, delimiter).stream().map(Cells::trim).toList());
        if (row.filled() > 0) {
          rows.add(row);
        }
        line = (int) parser.getCurrentLineNumber();
      }
      return rows;
    } catch (IOException | UncheckedIOException openQuote) {
      return rows;
    }
  }

  private static int width(List<Row> rows) {
    Map<Integer, Long> counts =
        rows.stream()
            .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()));
    return counts.entrySet().stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  /** How many rows are titles or comments: short or nearly empty ones that open with text. */
  private static int titles(List<Row> rows) {
    int width = width(rows);
    int count = 0;
    while (count < rows.size() - 1 && width > 1) {
      Row row = rows.get(count);
      String first = row.cells().get(0);
      boolean sparse = row.filled() == 1 || 2 * row.filled() < width;
      boolean aboveHeader = rows.get(count + 1).cells().stream().noneMatch(Dialect::isNumber);
      if (first.isEmpty()
          || isNumber(first)
          || !(sparse || (row.cells().size() != width && (aboveHeader || first.startsWith("#"))))) {
        break;
      }
      count++;
    }
    return count;
  }

  private static boolean isHeader(List<Row> rows) {
    List<String> top = rows.get(0).cells();
    int recurring = 0;
    for (int j = 0; j < top.size(); j++) {
      int column = j;
      List<String> below =
          rows.stream()
              .skip(1)
              .filter(row -> column < row.cells().size())
              .map(row -> row.cells().get(column))
              .filter(cell -> !Cells.isGap(cell))
              .toList();
      recurring += below.contains(top.get(j)) ? 1 : 0;
      if (!Cells.isGap(top.get(j))
          && !isNumber(top.get(j))
          && !below.contains(top.get(j))
          && below.stream().filter(Dialect::isNumber).count() > 0.9 * below.size()
          && !below.isEmpty()) {
        return true;
      }
    }
    return isNumbering(rows)
        || (top.stream().noneMatch(Dialect::isNumber) && recurring <= top.size() / 2);
  }

  private static boolean isNumber(String cell) {
    return !Double.isNaN(Cells.number(cell, false)) || !Double.isNaN(Cells.number(cell, true));
  }
}
