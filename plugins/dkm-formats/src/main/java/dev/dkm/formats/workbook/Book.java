package dev.dkm.formats.workbook;

import com.google.common.base.Throwables;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serial;
import java.util.List;

/** An open workbook. */
interface Book extends Closeable {
  /** One of them, whose id the book finds its cells by. */
  record Sheet(String name, boolean visible, String id) {}

  /** Takes a sheet's filled cells, row by row. Places count from 0. */
  @FunctionalInterface
  interface Visitor {
    /** Returns whether it wants more. */
    boolean cell(int row, int column, Object value);

    /** Comes before a formula's cell, if it has a saved value, and otherwise in its place. */
    default void formula(int row, int column, boolean saved) {}

    /** Comes after all cells. */
    default void merged(int firstRow, int lastRow, int column) {}
  }

  List<Sheet> sheets();

  /** Whether its writer asks whoever opens it to work out the formulas. */
  boolean isUncalculated();

  void each(Sheet sheet, Visitor visitor) throws IOException;

  /** The file is no whole workbook. */
  final class Damaged extends IOException {
    @Serial private static final long serialVersionUID = 1;

    Damaged(Exception cause) {
      super(
          "it is not a whole workbook, as .xlsx or .xls: "
              + Throwables.getRootCause(cause).getMessage(),
          cause);
    }
  }
}
