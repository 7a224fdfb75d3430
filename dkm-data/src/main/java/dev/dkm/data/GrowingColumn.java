package dev.dkm.data;

import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects cells. They make a declared column if all that are filled are values of one type, and
 * otherwise text.
 */
final class GrowingColumn {
  private static final int TEXT_BYTES = 3 * Integer.BYTES;
  private static final int VALUE_BYTES = 32;

  private final boolean decimalComma;
  private final Column.Builder text = new Column.Builder();

  /** Up to the last that is filled. */
  private final List<@Nullable Object> values = new ArrayList<>();

  private @Nullable Object example;
  private boolean mixed;
  private int size;

  GrowingColumn(boolean decimalComma) {
    this.decimalComma = decimalComma;
  }

  /** Returns about the bytes that the cell takes. */
  int add(Object cell) {
    size++;
    if (cell instanceof String own) {
      text.add(own);
      mixed |= !own.isEmpty();
      return own.length() + TEXT_BYTES;
    }
    text.add(
        decimalComma && cell instanceof Number
            ? Cells.spell(cell).replace('.', ',')
            : Cells.spell(cell));
    example = example == null ? cell : example;
    mixed |= example.getClass() != cell.getClass();
    if (!mixed) {
      values.addAll(Collections.nCopies(size - 1 - values.size(), null));
      values.add(cell);
    }
    return TEXT_BYTES + VALUE_BYTES;
  }

  Column build(String name) {
    if (mixed || example == null) {
      return text.build(name);
    }
    Object[] all = Arrays.copyOf(values.toArray(), size);
    // A sheet counts time in days.
    return Column.declared(
        name, example instanceof Duration ? Duration.ofDays(1) : example, size, row -> all[row]);
  }
}
