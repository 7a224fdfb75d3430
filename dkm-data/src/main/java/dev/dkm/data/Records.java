package dev.dkm.data;

import dev.dkm.api.InputException;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The rows of a text table, from some line on. */
final class Records implements Closeable {
  private final Text.RowLimiter in;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private final String name;
  private final char delimiter;
  private final int skipped;
  private int line;

  Records(Text text, char delimiter, boolean quotes, int skipped) throws IOException {
    this.in = text.open();
    this.name = text.source().name();
    this.delimiter = delimiter;
    this.skipped = skipped;
    BufferedReader lines = new BufferedReader(in);
    for (int i = 0; i < skipped && lines.readLine() != null; i++) {
      in.rowEnded();
    }
    this.parser = CSVParser.parse(lines, format(delimiter, quotes));
    this.records = parser.iterator();
  }

  static CSVFormat format(char delimiter, boolean quotes) {
    return CSVFormat.DEFAULT
        .builder()
        .setDelimiter(delimiter)
        .setQuote(quotes ? Character.valueOf('"') : null)
        .setIgnoreSurroundingSpaces(delimiter != ' ')
        .setIgnoreEmptyLines(false)
        .setTrailingData(true)
        .get();
  }

  /** A run of spaces is one separator. */
  static List<String> cells(CSVRecord record, char delimiter) {
    return delimiter == ' '
        ? record.stream().filter(cell -> !cell.isEmpty()).toList()
        : Arrays.asList(record.values());
  }

  /** The next row's cells, or null at the end. */
  @Nullable List<String> next() throws IOException {
    line = skipped + (int) parser.getCurrentLineNumber() + 1;
    try {
      if (!records.hasNext()) {
        return null;
      }
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw quote("a quote is never closed");
      }
      throw new IOException("line " + line + ": " + e.getMessage(), e);
    }
    List<String> cells = cells(records.next(), delimiter);
    in.rowEnded();
    if (skipped + parser.getCurrentLineNumber() > line && delimiter != ' ') {
      checkSwallowed(cells);
    }
    return cells;
  }

  /** The line on which the last row began. */
  int line() {
    return line;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  /**
   * A cell may span lines. But if each of those has a whole row's separators, a lone quote has
   * joined rows.
   */
  private void checkSwallowed(List<String> cells) {
    String all = String.join("", cells);
    long breaks = all.replace("\r\n", "\n").chars().filter(c -> c == '\n' || c == '\r').count();
    if (breaks > 0
        && cells.size() > 1
        && all.chars().filter(c -> c == delimiter).count() == breaks * (cells.size() - 1)
        && cells.stream()
            .anyMatch(
                cell ->
                    cell.indexOf('\n') >= 0
                        && isCutAsARow(cell, cells.size() - 1 - cells.indexOf(cell)))) {
      throw quote("a quote joins " + (breaks + 1) + " rows into one");
    }
  }

  private boolean isCutAsARow(String cell, int after) {
    return cell.substring(0, cell.indexOf('\n')).chars().filter(c -> c == delimiter).count()
        == after;
  }

  private InputException quote(String fault) {
    return new InputException(
        "%s, line %d: %s; close it and double any quote inside a cell, or give --no-quotes if"
            + " quotes are plain text.",
        name, line, fault);
  }
}
