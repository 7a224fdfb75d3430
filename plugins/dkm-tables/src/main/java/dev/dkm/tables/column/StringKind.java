package dev.dkm.tables.column;

import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.StringKernel;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import java.util.List;

/**
 * Text as it stands. Only a {@link StringKernel} can make anything of it, so no column gets this
 * kind unasked.
 */
final class StringKind implements ColumnKind {
  @Override
  public int suitability(ColumnText cells) {
    return 0;
  }

  @Override
  public boolean answersWildcard(ColumnText cells) {
    return cells.census().isText();
  }

  @Override
  public Verdict fit(ColumnText cells, Request request) {
    List<String> values = cells.labels().distinct().toList();
    return Verdict.of(
        new StringColumn(cells.name(), new RawValues(values)),
        "text for the kernel, with " + values.size() + " different values");
  }

  @Override
  public InputColumn restore(String name, SavedState state) {
    return new StringColumn(name, new RawValues(state.texts("values")));
  }
}
