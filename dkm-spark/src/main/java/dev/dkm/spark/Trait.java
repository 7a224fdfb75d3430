package dev.dkm.spark;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Something that a row can show and a sample can miss. A sample that has a row for every trait is
 * constant only where all rows are, and has every class.
 *
 * @param place of a column in the row, or of an entry in its vector
 * @param value the class, or else empty
 */
record Trait(Kind kind, int place, String value) {
  enum Kind {
    CELL_DIFFERS,
    CELL_GAP,
    ENTRY_DIFFERS,
    ENTRY_GAP,
    COLOUR,
    CLASS
  }

  /** That of a cell, if it has one. */
  static void ofCell(
      @Nullable Object first, @Nullable Object cell, int place, Consumer<Trait> found) {
    if (Field.isGap(cell)) {
      found.accept(new Trait(Kind.CELL_GAP, place, ""));
    } else if (!Objects.equals(first, cell)) {
      found.accept(new Trait(Kind.CELL_DIFFERS, place, ""));
    }
  }

  /** The same on every executor, which a record's is not for an enum. */
  String key() {
    return kind + " " + place + " " + value;
  }

  static Trait of(String key) {
    String[] parts = key.split(" ", 3);
    return new Trait(Kind.valueOf(parts[0]), Integer.parseInt(parts[1]), parts[2]);
  }
}
