package dev.dkm.formats.workbook;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.data.Lines;
import dev.dkm.data.Parts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads one sheet of a workbook. */
public final class WorkbookReader implements Parts.Reader {
  private static final int ROWS_SEEN = 50;

  /** How an .xls file begins, and a workbook that has a password. */
  private static final String OLD = "\u00d0\u00cf\u0011\u00e0";

  private final Option<String> named;

  /** With the option that names a sheet. */
  public WorkbookReader(Option<String> named) {
    this.named = named;
  }

  @Override
  public int suitability(Path path) {
    String start = Lines.start(path);
    return start.startsWith(OLD)
            || (start.startsWith("PK\3\4")
                && !start.contains("opendocument")
                && (start.contains("xl/")
                    || start.contains("[Content_Types]")
                    || path.toString().matches("(?i).*\\.xls[xm]")))
        ? 20
        : 0;
  }

  @Override
  public void read(Path path, Options options, Listener listener, Parts parts) throws IOException {
    try (Book book = Lines.start(path).startsWith(OLD) ? new OldBook(path) : new XmlBook(path)) {
      SheetGrid grid = new SheetGrid(book, choose(book, path, options, listener), path);
      // Looking for a decimal mark would take one more pass.
      grid.read(parts, grid.hasMarks() ? options : options.with(Option.DECIMAL, "point"), listener);
    }
  }

  private Book.Sheet choose(Book book, Path path, Options options, Listener listener)
      throws IOException {
    List<String> names = book.sheets().stream().map(Book.Sheet::name).toList();
    Optional<String> asked = options.get(named);
    if (asked.isPresent()) {
      if (!names.contains(asked.get())) {
        throw new InputException(
            "%s has no sheet '%s'; give --sheet one of %s.", path, asked.get(), names);
      }
      return book.sheets().get(names.indexOf(asked.get()));
    }
    List<Book.Sheet> visible = book.sheets().stream().filter(Book.Sheet::visible).toList();
    if (visible.size() == 1) {
      return visible.get(0);
    }
    List<Book.Sheet> tables = new ArrayList<>();
    List<Book.Sheet> withTargets = new ArrayList<>();
    for (Book.Sheet sheet : visible) {
      List<List<String>> rows = start(book, sheet);
      if (rows.stream()
          .skip(1)
          .flatMap(List::stream)
          .anyMatch(cell -> !Double.isNaN(Cells.number(cell, false)))) {
        tables.add(sheet);
        options
            .get(Option.TARGET)
            .filter(targets -> rows.stream().anyMatch(row -> row.containsAll(targets)))
            .ifPresent(targets -> withTargets.add(sheet));
      }
    }
    List<Book.Sheet> found = tables.size() == 1 ? tables : withTargets;
    if (found.size() != 1) {
      throw new InputException(
          "%s has the sheets %s; say which has the table with --sheet.", path, names);
    }
    listener.note("Reading the sheet '" + found.get(0).name() + "' (--sheet changes that).");
    return found.get(0);
  }

  /** Those of its first rows that have several cells. */
  private static List<List<String>> start(Book book, Book.Sheet sheet) throws IOException {
    Map<Integer, List<String>> rows = new TreeMap<>();
    book.each(
        sheet,
        (row, column, value) ->
            rows.computeIfAbsent(row, key -> new ArrayList<>()).add(Cells.spell(value))
                && rows.size() <= ROWS_SEEN);
    return rows.values().stream().filter(cells -> cells.size() > 1).toList();
  }
}
