package dev.dkm.tables.column;

import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;

/** Dates, as days since 1970. */
final class DateKind implements ColumnKind {
  @Override
  public int suitability(ColumnText cells) {
    ColumnText.Census census = NumberKind.census(cells, false);
    return census.isMostly(census.dates()) ? 20 : 0;
  }

  @Override
  public Verdict fit(ColumnText cells, Request request) {
    return NumberColumn.fit(
        cells,
        cells
            .dateOrder(request.edition() > 2)
            .map(NumberColumn.Spelling::of)
            .orElse(NumberColumn.Spelling.DATE),
        request);
  }

  @Override
  public InputColumn restore(String name, SavedState state) {
    return NumberColumn.of(name, state);
  }
}
