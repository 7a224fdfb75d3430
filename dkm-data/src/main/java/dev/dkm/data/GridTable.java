package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The table in a grid. */
final class GridTable {
  private static final int SAMPLE_CELLS = 1 << 16;
  private static final String UNNAMED = "Unnamed: ";

  private final Grid grid;
  private final char delimiter;
  private final Options options;
  private final Listener listener;

  private List<String> names = List.of();

  /** Rows of gaps count only if data follows, since spreadsheets pad their ends with them. */
  private final List<Integer> empty = new ArrayList<>();

  private boolean begun;
  private boolean joined;

  /** The delimiter is a hint at the decimal mark. */
  GridTable(Grid grid, char delimiter, Options options, Listener listener) {
    this.grid = grid;
    this.delimiter = delimiter;
    this.options = options;
    this.listener = listener;
  }

  void read(Parts parts) throws IOException {
    Heading heading = Heading.of(sample(parts.file()), options, listener);
    String mark = options.get(Option.DECIMAL).orElse("");
    boolean comma =
        mark.equals("comma")
            || (!mark.equals("point")
                && marks(heading.firstLine()).isComma(!mark.isEmpty(), parts.file(), listener));
    List<String> top = heading.top();
    names =
        IntStream.range(0, top.size())
            .mapToObj(
                j ->
                    !heading.header()
                        ? Integer.toString(j + 1)
                        : top.get(j).isEmpty() ? UNNAMED + j : top.get(j))
            .toList();
    parts.begin(
        names,
        options.without(Option.CATEGORICAL).with(Option.DECIMAL, comma ? "comma" : "point"),
        (place, column) -> column);
    grid.each(
        (line, cells) ->
            line < heading.firstLine()
                || isSkipped(heading, line, cells)
                || add(parts, line, cells));
    parts.end();
  }

  private boolean isSkipped(Heading heading, int line, List<?> cells) {
    if (!heading.isRepeatedBy(cells)) {
      return false;
    }
    if (!joined) {
      joined = true;
      listener.note("Skipped the lines that repeat the header (first: line " + line + ").");
    }
    return true;
  }

  private boolean add(Parts parts, int line, List<?> cells) {
    if (isBlank(cells, 0)) {
      if (begun && (cells.size() > 1 || names.size() == 1)) {
        empty.add(line);
      }
      return true;
    }
    if (cells.size() != names.size()) {
      if (isFence(cells)) {
        return true;
      }
      // Some programs end the header, or each row, with a delimiter.
      if (!names.stream().skip(cells.size()).allMatch(name -> name.startsWith(UNNAMED))
          || !isBlank(cells, names.size())) {
        throw new InputException(
            "%s, line %d, column %d: the row has %d cells and the first has %d; correct the row, or"
                + " check --delimiter and --skip-lines.",
            parts.file(),
            line,
            Math.min(cells.size(), names.size()) + 1,
            cells.size(),
            names.size());
      }
    }
    for (int gap : empty) {
      parts.add(gap, List.of());
    }
    empty.clear();
    begun = true;
    return parts.add(line, cells);
  }

  /** The first rows that are not blank. */
  private List<Heading.Row> sample(String file) throws IOException {
    int skipped = options.get(Option.SKIP_LINES).orElse(0);
    List<Heading.Row> rows = new ArrayList<>();
    grid.each(
        (line, cells) -> {
          if (line > skipped && !isBlank(cells, 0) && !isFence(cells)) {
            rows.add(
                new Heading.Row(
                    line, cells.stream().map(cell -> Cells.trim(Cells.spell(cell))).toList()));
          }
          return rows.size() < Dialect.SAMPLE_ROWS
              && (rows.size() < Heading.ENOUGH_ROWS || rows.size() * cells.size() < SAMPLE_CELLS);
        });
    if (rows.isEmpty()) {
      throw new InputException("%s holds no complete row; check that it is a table.", file);
    }
    return rows;
  }

  /**
   * Reads on past the first rows until something is clear, so that a long file reads as a short
   * one.
   */
  private DecimalMark marks(int firstLine) throws IOException {
    DecimalMark marks = new DecimalMark(delimiter);
    grid.each(
        (line, cells) -> {
          boolean sampling =
              line - firstLine
                  < Math.min(Dialect.SAMPLE_ROWS, SAMPLE_CELLS / Math.max(1, cells.size()));
          return line < firstLine || !marks.add(cells, line) || sampling || !marks.isSettled();
        });
    return marks;
  }

  /** What Markdown puts round a block of text. */
  private static boolean isFence(List<?> cells) {
    return cells.size() == 1 && cells.get(0).toString().matches("```\\w*\\s*");
  }

  private static boolean isBlank(List<?> cells, int from) {
    for (int j = from; j < cells.size(); j++) {
      if (!(cells.get(j) instanceof String text && Cells.trim(text).isEmpty())) {
        return false;
      }
    }
    return true;
  }
}
