package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The rows of a text table. */
record Records(Text text, Dialect dialect, Options options) implements Grid {
  @Override
  public void each(Reader reader) throws IOException {
    int skipped = options.get(Option.SKIP_LINES).orElse(0);
    try (Text.RowLimiter in = text.open();
        BufferedReader lines = new BufferedReader(in)) {
      for (int i = 0; i < skipped && lines.readLine() != null; i++) {
        in.rowEnded();
      }
      CSVParser parser = CSVParser.parse(lines, dialect.format());
      Iterator<CSVRecord> records = parser.iterator();
      for (int line = skipped + 1;
          hasNext(records, line);
          line = skipped + (int) parser.getCurrentLineNumber() + 1) {
        List<String> cells = dialect.cells(records.next());
        in.rowEnded();
        if (skipped + parser.getCurrentLineNumber() > line
            && !options.hasAny(Option.QUOTES)
            && joinsRows(cells)) {
          throw new InputException(
              "%s, line %d: a lone quote seems to join rows into one; give --no-quotes if quotes"
                  + " are plain text, or --quotes if it is one cell.",
              text.source().name(), line);
        }
        if (!reader.row(line, cells)) {
          return;
        }
      }
    }
  }

  private boolean hasNext(Iterator<CSVRecord> records, int line) throws IOException {
    try {
      return records.hasNext();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw new InputException(
            "%s, line %d: a quote is never closed; close it and double any quote inside a cell, or"
                + " give --no-quotes if quotes are plain text.",
            text.source().name(), line);
      }
      throw new IOException(
          "near line " + line + ": " + Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
    }
  }

  /**
   * A cell may span lines. But a lone quote has joined rows if each line has a whole row's cells,
   * with numbers where the others have them. Without numbers, it takes a ditto mark or many such
   * lines.
   */
  private boolean joinsRows(List<String> cells) {
    String delimiter = String.valueOf(dialect.delimiter());
    List<String[]> rows =
        String.join(delimiter, cells)
            .lines()
            .map(line -> line.split(Pattern.quote(delimiter), -1))
            .toList();
    if (delimiter.equals(" ")
        || cells.size() < 2
        || rows.size() < 2
        || rows.stream().anyMatch(row -> row.length != cells.size())) {
      return false;
    }
    List<Integer> numeric =
        IntStream.range(0, cells.size())
            .filter(j -> Heading.isNumber(Cells.trim(cells.get(j))))
            .boxed()
            .toList();
    return numeric.isEmpty()
        ? rows.size() > 3 || cells.stream().anyMatch(cell -> cell.startsWith(delimiter))
        : rows.stream()
            .allMatch(
                row ->
                    numeric.stream()
                        .map(j -> Cells.trim(row[j]))
                        .allMatch(cell -> Heading.isNumber(cell) || Cells.isGap(cell)));
  }
}
