package dev.dkm.formats.workbook;

import dev.dkm.api.InputException;
import dev.dkm.data.Grid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.poi.ss.util.CellReference;

/** The filled columns of one sheet. A merged cell's value holds in each of its rows. */
final class SheetGrid implements Grid, Book.Visitor {
  private static final int MOST_ROWS = 1 << 20;
  private static final Pattern MARK = Pattern.compile("\\d[.,]\\d");

  private final Book book;
  private final Book.Sheet sheet;

  /** By the row and the column at which cells are merged, their last row. */
  private final Map<List<Integer>, Integer> merged = new HashMap<>();

  private int first = Integer.MAX_VALUE;
  private int end;
  private boolean marks;

  private String firstFormula = "";
  private String unsaved = "";
  private boolean atFormula;
  private boolean calculated;

  /** Passes over the sheet, since what is merged is listed after its rows. */
  SheetGrid(Book book, Book.Sheet sheet, Path path) throws IOException {
    this.book = book;
    this.sheet = sheet;
    book.each(sheet, this);
    // Some programs write 0 for every formula.
    String fault =
        unsaved.isEmpty() && !calculated && book.isUncalculated() ? firstFormula : unsaved;
    if (!fault.isEmpty()) {
      throw new InputException(
          "In %s, the formula in %s has no saved value; open the workbook in a spreadsheet program,"
              + " and save it.",
          path, fault);
    }
  }

  /** Whether any text may be a number with a decimal mark. */
  boolean hasMarks() {
    return marks;
  }

  @Override
  public boolean cell(int row, int column, Object value) {
    first = Math.min(first, column);
    end = Math.max(end, column + 1);
    marks = marks || (value instanceof String text && MARK.matcher(text).find());
    calculated |= atFormula && !value.equals(0.0);
    atFormula = false;
    return row < MOST_ROWS;
  }

  @Override
  public void formula(int row, int column, boolean saved) {
    atFormula = saved;
    if (firstFormula.isEmpty() || (!saved && unsaved.isEmpty())) {
      String address = CellReference.convertNumToColString(column) + (row + 1);
      firstFormula = firstFormula.isEmpty() ? address : firstFormula;
      unsaved = saved ? unsaved : address;
    }
  }

  @Override
  public void merged(int firstRow, int lastRow, int column) {
    merged.put(List.of(firstRow, column), lastRow);
  }

  @Override
  public void each(Reader reader) throws IOException {
    Pass pass = new Pass(reader);
    book.each(sheet, pass);
    pass.moveTo(pass.row + 1);
  }

  /** Puts cells together into rows. */
  private final class Pass implements Book.Visitor {
    private final Reader reader;
    private final Object[] cells = Collections.nCopies(Math.max(0, end - first), "").toArray();
    private final int[] heldUntil = new int[cells.length];
    private int row;
    private boolean wanted = true;

    Pass(Reader reader) {
      this.reader = reader;
    }

    @Override
    public boolean cell(int at, int column, Object value) {
      if (at >= MOST_ROWS || !moveTo(at)) {
        return false;
      }
      if (at == 0 || heldUntil[column - first] < at) {
        cells[column - first] = value;
        heldUntil[column - first] =
            merged.isEmpty() ? at : merged.getOrDefault(List.of(at, column), at);
      }
      return true;
    }

    boolean moveTo(int next) {
      while (wanted && row < next) {
        wanted = reader.row(++row, List.of(cells));
        Arrays.setAll(cells, j -> heldUntil[j] < row ? "" : cells[j]);
      }
      return wanted;
    }
  }
}
