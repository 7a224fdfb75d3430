package dev.dkm.tables.column;

import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;

/** Months, quarters and dates without separators, which would pass for names or numbers. */
final class PeriodKind implements ColumnKind {
  private final DateKind dates = new DateKind();

  @Override
  public int suitability(ColumnText cells) {
    return cells.hasPeriods() ? 40 : 0;
  }

  @Override
  public Verdict fit(ColumnText cells, Request request) {
    Verdict plain = dates.fit(cells, request);
    return new Verdict(
        plain.column(), plain.description(), plain.surprising() || cells.census().numbers() > 0);
  }

  @Override
  public InputColumn restore(String name, SavedState state) {
    return dates.restore(name, state);
  }
}
