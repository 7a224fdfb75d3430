package dev.dkm.spark;

import java.io.Serial;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Something that a row can show and a sample can miss. A sample that has a row for every trait is
 * constant only where all rows are, and has every class. It is no record, which Kryo cannot send.
 */
final class Trait implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  enum Kind {
    CELL_DIFFERS,
    CELL_GAP,
    ENTRY_DIFFERS,
    ENTRY_GAP,
    COLOUR,
    CLASS
  }

  final Kind kind;

  /** Of a column in the row, or of an entry in its vector. */
  final int place;

  /** The class, or else empty. */
  final String value;

  Trait(Kind kind, int place, String value) {
    this.kind = kind;
    this.place = place;
    this.value = value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Trait trait
        && kind == trait.kind
        && place == trait.place
        && value.equals(trait.value);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * place + kind.ordinal()) + value.hashCode();
  }
}
