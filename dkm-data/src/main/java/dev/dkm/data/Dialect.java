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
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * How a table is laid out and spelled, as its first rows show.
 *
 * @param skipped the lines above the table
 */
record Dialect(char delimiter, int skipped, boolean header, boolean decimalComma) {
  private static final int SAMPLE_CHARACTERS = 1 << 20;
  private static final int SAMPLE_ROWS = 1000;

  /**
   * In order of preference: a file with semicolons and decimal commas also splits evenly at commas.
   */
  private static final String DELIMITERS = "\t;,|";

  private record Row(int line, List<String> cells) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  static CSVFormat format(char delimiter) {
    return CSVFormat.DEFAULT
        .builder()
        .setDelimiter(delimiter)
        .setIgnoreSurroundingSpaces(true)
        .setIgnoreEmptyLines(false)
        .setTrailingData(true)
        .get();
  }

  static Dialect sniff(Text text, Options options, Listener listener) throws IOException {
    int given = options.get(Option.SKIP_LINES).orElse(0);
    String sample = sample(text, given);
    char delimiter =
        options
            .get(Option.DELIMITER)
            .map(value -> value.charAt(0))
            .orElseGet(() -> delimiter(sample));
    List<Row> all = parse(sample, delimiter);
    if (all.isEmpty()) {
      throw new InputException(
          "%s holds no complete row; check that it is a table, and that its quotes are closed.",
          text.source().name());
    }
    List<Row> rows =
        options.get(Option.SKIP_LINES).isPresent() ? all : all.subList(titles(all), all.size());
    if (rows.size() < all.size()) {
      listener.note(
          "Skipped " + rows.get(0).line() + " lines above the table (--skip-lines changes that).");
    }
    boolean header = options.get(Option.HEADER).orElseGet(() -> isHeader(rows));
    if (!header && options.get(Option.HEADER).isEmpty()) {
      listener.note(
          "The table has no header, so its columns are named 1, 2 and so on (--header changes"
              + " that).");
    }
    boolean comma =
        options
            .get(Option.DECIMAL)
            .map("comma"::equals)
            .orElseGet(
                () ->
                    hasDecimalComma(
                        rows.subList(header ? 1 : 0, rows.size()),
                        delimiter,
                        text.source().name(),
                        given,
                        listener));
    return new Dialect(delimiter, given + rows.get(0).line(), header, comma);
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
  private static char delimiter(String sample) {
    char best = ',';
    double most = 0.5;
    for (int i = 0; i < DELIMITERS.length(); i++) {
      List<Row> rows = parse(sample, DELIMITERS.charAt(i));
      int width = width(rows);
      double share =
          (double) rows.stream().filter(row -> row.cells().size() == width).count() / rows.size();
      if (width > 1 && (share > most || (share == 0.5 && most == 0.5))) {
        best = DELIMITERS.charAt(i);
        most = Math.nextUp(share);
      }
    }
    return best;
  }

  /** The rows that are not blank, up to any quote that the sample leaves open. */
  private static List<Row> parse(String sample, char delimiter) {
    List<Row> rows = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(sample, format(delimiter))) {
      int line = 0;
      for (CSVRecord record : parser) {
        Row row = new Row(line, record.stream().map(Cells::trim).toList());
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
    return top.stream().noneMatch(Dialect::isNumber) && recurring <= top.size() / 2;
  }

  private static boolean isNumber(String cell) {
    return !Double.isNaN(Cells.number(cell, false)) || !Double.isNaN(Cells.number(cell, true));
  }

  /**
   * Cells that read only one way decide. Without any, 1,234 and 1.234 are guessed only beside
   * commas and tabs.
   */
  private static boolean hasDecimalComma(
      List<Row> rows, char delimiter, String name, int skipped, Listener listener) {
    int commas = 0;
    int points = 0;
    String doubt = "";
    for (Row row : rows) {
      for (String cell : row.cells()) {
        double asPoint = Cells.number(cell, false);
        double asComma = Cells.number(cell, true);
        commas += Double.isNaN(asPoint) && !Double.isNaN(asComma) ? 1 : 0;
        points += Double.isNaN(asComma) && !Double.isNaN(asPoint) ? 1 : 0;
        if (doubt.isEmpty()
            && Math.abs(asPoint - asComma) > 0
            && (cell.contains(",") || delimiter == ';')) {
          doubt =
              name
                  + ", line "
                  + (skipped + row.line() + 1)
                  + ": '"
                  + cell
                  + "' could have a decimal mark or a thousands separator";
        }
      }
    }
    if (commas + points == 0 && !doubt.isEmpty()) {
      if (delimiter != ',') {
        throw new InputException("%s; give --decimal point or --decimal comma.", doubt);
      }
      listener.note(doubt + "; it is read as thousands (--decimal comma changes that).");
    }
    return commas > points;
  }
}
