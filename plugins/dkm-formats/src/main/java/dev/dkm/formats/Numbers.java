package dev.dkm.formats;

import dev.dkm.api.data.Column;
import java.util.Optional;

/** Columns that a text format declares to be numbers. */
final class Numbers {
  private Numbers() {}

  /** They keep their spelling, and an empty cell is a gap. */
  static Column declared(Column cells) {
    return Column.declared(
            cells.name(),
            0.0,
            cells.size(),
            row ->
                Optional.of(cells.text(row))
                    .filter(cell -> !cell.isEmpty())
                    .map(Double::valueOf)
                    .orElse(null))
        .spelledAs(cells);
  }
}
