package dev.dkm.formats;

import dev.dkm.api.InputException;
import dev.dkm.data.Grid;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;

/** The filled columns of one sheet. A merged cell's value holds in each of its rows. */
final class SheetGrid implements Grid {
  private static final int MOST_ROWS = 1 << 20;

  private final Workbooks book;
  private final int sheet;

  /** By the row and the column at which cells are merged, their last row. */
  private final Map<List<Integer>, Integer> merged = new HashMap<>();

  private int first = Integer.MAX_VALUE;
  private int end;
  private boolean marks;

  /** The first formula, and whether any has a value other than 0. */
  private String formula = "";

  private boolean calculated;

  /** Passes over the sheet, since what is merged is listed after its rows. */
  SheetGrid(Workbooks book, int sheet) throws IOException {
    this.book = book;
    this.sheet = sheet;
    book.open(
        open ->
            Workbooks.guarded(
                () -> {
                  Sheet own = open.getSheetAt(sheet);
                  own.forEach(row -> row.forEach(this::survey));
                  own.getMergedRegions()
                      .forEach(
                          region ->
                              merged.put(
                                  List.of(region.getFirstRow(), region.getFirstColumn()),
                                  region.getLastRow()));
                  return own;
                }));
    // Some programs write 0 for every formula.
    if (!formula.isEmpty() && !calculated && book.isUncalculated()) {
      throw unsaved(formula);
    }
  }

  /** Whether any text may be a number with a decimal mark. */
  boolean hasMarks() {
    return marks;
  }

  @Override
  public void each(Reader reader) throws IOException {
    book.open(
        open -> {
          Iterator<Row> rows = Workbooks.guarded(() -> open.getSheetAt(sheet).iterator());
          Object[] cells = new Object[Math.max(0, end - first)];
          int[] heldUntil = new int[cells.length];
          Arrays.fill(heldUntil, -1);
          for (int index = 0; Workbooks.guarded(rows::hasNext); ) {
            Row row = rows.next();
            for (int last = Math.min(row.getRowNum(), MOST_ROWS); index <= last; index++) {
              for (int j = 0; j < cells.length; j++) {
                if (heldUntil[j] < index) {
                  Cell cell = index == last ? row.getCell(first + j) : null;
                  cells[j] = cell == null ? "" : SheetCells.value(cell);
                  heldUntil[j] =
                      merged.isEmpty() ? -1 : merged.getOrDefault(List.of(index, first + j), -1);
                }
              }
              if (!reader.row(index + 1, List.of(cells))) {
                return index;
              }
            }
          }
          return 0;
        });
  }

  private void survey(Cell cell) {
    Object value = SheetCells.value(cell);
    if (cell.getCellType() == CellType.FORMULA) {
      if (SheetCells.type(cell) == CellType.BLANK) {
        throw unsaved(cell.getAddress().toString());
      }
      formula = formula.isEmpty() ? cell.getAddress().toString() : formula;
      calculated |= !value.equals(0.0);
    }
    if (!value.equals("")) {
      first = Math.min(first, cell.getColumnIndex());
      end = Math.max(end, cell.getColumnIndex() + 1);
    }
    marks = marks || (value instanceof String text && text.matches("(?s).*\\d[.,]\\d.*"));
  }

  private InputException unsaved(String address) {
    return new InputException(
        "In %s, the formula in %s has no saved value; open the workbook in a spreadsheet program,"
            + " and save it.",
        book.path(), address);
  }
}
