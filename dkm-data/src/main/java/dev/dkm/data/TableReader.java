package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.DataReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Delimited text, as people and spreadsheets save it. */
final class TableReader implements DataReader {
  private static final int MOST_COLUMNS = 50_000;
  private static final int CELLS_IN_PART = 1 << 20;

  @Override
  public int suitability(Path path) {
    return Files.isRegularFile(path) ? 1 : 0;
  }

  @Override
  public Dataset read(Path path, Options options, Listener listener) throws IOException {
    return read(Source.of(path), options, listener);
  }

  static Table read(Source source, Options options, Listener listener) throws IOException {
    List<Table> whole = new ArrayList<>();
    parse(
        source,
        options,
        listener,
        Long.MAX_VALUE,
        options.get(Option.LIMIT).orElse(Integer.MAX_VALUE),
        whole::add);
    return whole.get(0);
  }

  @Override
  public void stream(Path path, Options options, Listener listener, Consumer<Dataset> parts)
      throws IOException {
    stream(Source.of(path), options, listener, parts);
  }

  static void stream(Source source, Options options, Listener listener, Consumer<Dataset> parts)
      throws IOException {
    parse(source, options, listener, CELLS_IN_PART, Integer.MAX_VALUE, parts::accept);
  }

  private static void parse(
      Source source,
      Options options,
      Listener listener,
      long cellsInPart,
      int limit,
      Consumer<Table> parts)
      throws IOException {
    Text text = Text.of(source, options, listener);
    Dialect dialect = Dialect.sniff(text, options, listener);
    Options spelling =
        options
            .without(Option.CATEGORICAL)
            .with(Option.DECIMAL, dialect.decimalComma() ? "comma" : "point");
    try (Records records = dialect.open(text)) {
      Part part = null;

      // Rows of gaps count only if data follows, since spreadsheets pad their ends with them.
      List<Integer> empty = new ArrayList<>();
      for (List<String> row = records.next();
          row != null && (part == null || part.rows < limit);
          row = records.next()) {
        String[] cells = row.toArray(String[]::new);
        if (isBlank(cells, 0)) {
          if (part != null && part.rows > 0 && (cells.length > 1 || part.names.size() == 1)) {
            empty.add(records.line());
          }
          continue;
        }
        part =
            part != null ? part : new Part(source.name(), names(cells, dialect.header(), source));
        if (records.line() < dialect.firstLine()) {
          continue;
        }
        if ((long) part.rows * cells.length >= cellsInPart) {
          parts.accept(part.build(spelling));
          part = new Part(source.name(), part.names);
        }
        for (int line : empty) {
          part.add(Collections.nCopies(part.names.size(), "").toArray(String[]::new), line);
        }
        empty.clear();
        part.add(cells, records.line());
      }
      if (part == null) {
        throw new InputException(
            "%s is empty; give a table with at least a header.", source.name());
      }

      parts.accept(part.build(spelling));
    }
  }

  private static boolean isBlank(String[] cells, int from) {
    for (int j = from; j < cells.length; j++) {
      if (!Cells.trim(cells[j]).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private static List<String> names(String[] cells, boolean header, Source source) {
    if (cells.length > MOST_COLUMNS) {
      throw new InputException(
          "%s has %d columns and the limit is %d; keep fewer, or check --delimiter.",
          source.name(), cells.length, MOST_COLUMNS);
    }
    return IntStream.range(0, cells.length)
        .mapToObj(
            j ->
                !header
                    ? Integer.toString(j + 1)
                    : Cells.trim(cells[j]).isEmpty() ? "Unnamed: " + j : Cells.trim(cells[j]))
        .toList();
  }

  /** Consecutive rows. */
  private static final class Part {
    final List<String> names;
    int rows;
    private final String file;
    private final List<Column.Builder> columns;
    private final IntStream.Builder lines = IntStream.builder();
    private long bytes;

    Part(String file, List<String> names) {
      this.file = file;
      this.names = names;
      this.columns = Stream.generate(Column.Builder::new).limit(names.size()).toList();
    }

    void add(String[] cells, int line) {
      // Some programs end the header, or each row, with a delimiter.
      boolean lacksOnlyUnnamed =
          names.stream().skip(cells.length).allMatch(name -> name.startsWith("Unnamed: "));
      if (!lacksOnlyUnnamed || !isBlank(cells, names.size())) {
        throw new InputException(
            "%s, line %d, column %d: the row has %d cells and the first has %d; correct the row, or"
                + " check --delimiter and --skip-lines.",
            file, line, Math.min(cells.length, names.size()) + 1, cells.length, names.size());
      }
      for (int j = 0; j < names.size(); j++) {
        String cell = j < cells.length ? cells[j] : "";
        columns.get(j).add(cell);
        bytes += cell.length() + 3L * Integer.BYTES;
      }
      if (bytes > Source.budget()) {
        throw Source.tooLarge(file + ", up to line " + line + ",");
      }
      lines.add(line);
      rows++;
    }

    Table build(Options spelling) {
      int[] numbers = lines.build().toArray();
      String name = file; // So that the table does not keep this part's builders alive.
      try {
        return new Table(
            IntStream.range(0, names.size())
                .mapToObj(j -> columns.get(j).build(names.get(j)))
                .toList(),
            row -> name + ", line " + numbers[row],
            spelling);
      } catch (InputException e) {
        throw e.at(file);
      }
    }
  }
}
