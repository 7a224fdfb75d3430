package dev.dkm.data;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.data.Cells;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Weighs what a table's cells say of its decimal mark. A column of text says nothing. */
final class DecimalMark {
  private final char delimiter;
  private final List<Tally> columns = new ArrayList<>();

  private static final class Tally {
    int numbers;
    int text;
    int commas;
    int points;

    /** Cells such as 1.250, which lean to a point where commas part the cells. */
    int dotted;

    String doubt = "";
  }

  DecimalMark(char delimiter) {
    this.delimiter = delimiter;
  }

  /** Returns whether the row has a number that can be read in only one way. */
  boolean add(List<?> cells, int line) {
    boolean clear = false;
    for (int j = 0; j < cells.size(); j++) {
      // Only text has a mark, and any other value counts for the column's being one of numbers.
      String cell = cells.get(j) instanceof String text ? Cells.trim(text) : "0";
      if (j == columns.size()) {
        columns.add(new Tally());
      }
      Tally tally = columns.get(j);
      if (cell.indexOf(',') < 0 && cell.indexOf('.') < 0) {
        tally.text += !Cells.isGap(cell) && Character.isLetter(cell.charAt(0)) ? 1 : 0;
        tally.numbers +=
            !cell.isEmpty()
                    && Character.isDigit(cell.charAt(cell.length() - 1))
                    && !Character.isLetter(cell.charAt(0))
                ? 1
                : 0;
        continue;
      }
      double asPoint = Cells.number(cell, false);
      double asComma = Cells.number(cell, true);
      boolean number = !Double.isNaN(asPoint) || !Double.isNaN(asComma);
      tally.numbers += number ? 1 : 0;
      tally.text += number || cell.length() == 1 ? 0 : 1;
      tally.commas += number && Double.isNaN(asPoint) ? 1 : 0;
      tally.points += number && Double.isNaN(asComma) ? 1 : 0;
      clear |= Double.isNaN(asPoint) != Double.isNaN(asComma);
      if (Math.abs(asPoint - asComma) > 0) {
        tally.dotted += cell.contains(",") ? 0 : 1;
        tally.doubt =
            tally.doubt.isEmpty() && (cell.contains(",") || delimiter == ';')
                ? "line " + line + ": '" + cell + "'"
                : tally.doubt;
      }
    }
    return clear;
  }

  boolean isSettled() {
    return total(tally -> tally.commas + tally.points) > 0;
  }

  /**
   * Where nothing is clear and a cell could be read in both ways, it is the usual mark, an error
   * or, between commas, a note.
   */
  boolean isComma(boolean usually, String name, Listener listener) {
    if (isSettled()) {
      return total(tally -> tally.commas) > total(tally -> tally.points)
          && (delimiter != ',' || total(tally -> tally.points + tally.dotted) == 0);
    }
    Optional<String> doubt =
        numeric()
            .map(tally -> tally.doubt)
            .filter(text -> !text.isEmpty())
            .findFirst()
            .map(
                text -> name + ", " + text + " could have a decimal mark or a thousands separator");
    if (doubt.isPresent() && !usually) {
      if (delimiter != ',') {
        throw new InputException("%s; give --decimal point or --decimal comma.", doubt.get());
      }
      listener.note(doubt.get() + "; it is read as thousands (--decimal comma changes that).");
    }
    return doubt.isPresent() && usually;
  }

  private Stream<Tally> numeric() {
    return columns.stream().filter(tally -> tally.text <= tally.numbers / 4);
  }

  private int total(ToIntFunction<Tally> count) {
    return numeric().mapToInt(count).sum();
  }
}
