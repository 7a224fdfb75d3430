package dev.dkm.data;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * How a text table's lines split into cells, as its first ones show.
 *
 * @param padded whether spaces beside a delimiter are no part of the cells
 */
record Dialect(char delimiter, boolean quotes, boolean padded) {
  static final int SAMPLE_ROWS = 1000;
  private static final int SAMPLE_CHARACTERS = 1 << 20;

  /**
   * In order of preference: a file with semicolons and decimal commas also splits evenly at commas.
   */
  private static final String DELIMITERS = "\t;,|";

  static Dialect sniff(Text text, Options options) throws IOException {
    String sample = sample(text, options.get(Option.SKIP_LINES).orElse(0));
    boolean quotes = options.get(Option.QUOTES).orElse(true);
    char delimiter =
        options
            .get(Option.DELIMITER)
            .map(value -> value.charAt(0))
            .orElseGet(() -> delimiter(sample, quotes));
    // Unless spaces are skipped, a quote after one would be plain text.
    return new Dialect(
        delimiter,
        quotes,
        delimiter != ' '
            && Pattern.compile("(?m)(^|" + Pattern.quote(String.valueOf(delimiter)) + ") +\"(?!\")")
                .matcher(sample)
                .find());
  }

  CSVFormat format() {
    return CSVFormat.DEFAULT
        .builder()
        .setDelimiter(delimiter)
        .setQuote(quotes ? Character.valueOf('"') : null)
        .setIgnoreSurroundingSpaces(padded)
        .setIgnoreEmptyLines(false)
        .setTrailingData(true)
        .get();
  }

  /** A run of spaces is one separator. */
  List<String> cells(CSVRecord record) {
    return delimiter == ' '
        ? record.stream().filter(cell -> !cell.isEmpty()).toList()
        : Arrays.asList(record.values());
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
    for (int at = 0; at < DELIMITERS.length(); at++) {
      char delimiter = DELIMITERS.charAt(at);
      List<Heading.Row> rows =
          sample.indexOf(delimiter) < 0 ? List.of() : parse(sample, delimiter, quotes);
      int width = Heading.width(rows);
      double share =
          (double) rows.stream().filter(row -> row.cells().size() == width).count() / rows.size();
      if (width > 1 && (share > most || (share == 0.5 && most == 0.5))) {
        best = delimiter;
        most = Math.nextUp(share);
      }
    }
    return most == 0.5 && isAligned(sample, quotes) ? ' ' : best;
  }

  /** Whether spaces part numbers into even rows, and do not only part their thousands. */
  private static boolean isAligned(String sample, boolean quotes) {
    List<Heading.Row> rows = parse(sample, ' ', quotes);
    int width = Heading.width(rows);
    List<Heading.Row> even = rows.stream().filter(row -> row.cells().size() == width).toList();
    return width > 1
        && even.size() > 0.8 * rows.size() - 3
        && 2
                * even.stream()
                    .filter(
                        row ->
                            row.cells().stream().anyMatch(Heading::isNumber)
                                && !Heading.isNumber(String.join(" ", row.cells())))
                    .count()
            >= even.size()
        && even.get(0).cells().stream().noneMatch(Heading::isNumber)
            == rows.get(Heading.titles(rows)).cells().stream().noneMatch(Heading::isNumber)
        && rows.get(0).cells().size() > 1;
  }

  /** The rows that are not blank, up to any quote that the sample leaves open. */
  private static List<Heading.Row> parse(String sample, char delimiter, boolean quotes) {
    Dialect dialect = new Dialect(delimiter, quotes, delimiter != ' ');
    List<Heading.Row> rows = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(sample, dialect.format())) {
      for (CSVRecord record : parser) {
        Heading.Row row =
            new Heading.Row(0, dialect.cells(record).stream().map(Cells::trim).toList());
        if (row.filled() > 0) {
          rows.add(row);
        }
      }
      return rows;
    } catch (IOException | UncheckedIOException openQuote) {
      return rows;
    }
  }
}
