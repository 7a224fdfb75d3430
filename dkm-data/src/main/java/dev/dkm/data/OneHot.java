package dev.dkm.data;

import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import java.util.List;
import java.util.Optional;

/** Labels that are written as a column for each class. */
final class OneHot {
  private OneHot() {}

  /**
   * Each row's class, if there are several columns and each row has a 1 in one and 0 in the others.
   */
  static Optional<int[]> classes(List<Column> columns) {
    if (columns.size() < 2) {
      return Optional.empty();
    }
    int[] classes = new int[columns.get(0).size()];
    for (int row = 0; row < classes.length; row++) {
      int ones = 0;
      for (int j = 0; j < columns.size(); j++) {
        String cell = Cells.trim(columns.get(j).text(row));
        double value =
            cell.equalsIgnoreCase("false")
                ? 0
                : cell.equalsIgnoreCase("true") ? 1 : Cells.number(cell, false);
        if (value == 1) {
          classes[row] = j;
          ones++;
        } else if (value != 0) {
          return Optional.empty();
        }
      }
      if (ones != 1) {
        return Optional.empty();
      }
    }
    return Optional.of(classes);
  }
}
