package dev.dkm.tables.column;

import dev.dkm.api.Option;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.util.List;
import java.util.Optional;

/** Numbers. */
final class NumberKind implements ColumnKind {
  private static final int FEW_CODES = 10;

  /**
   * The census without any marks that stand for gaps. Among a few codes, a frequent dash is one
   * more code.
   */
  static ColumnText.Census census(ColumnText cells, boolean asked) {
    ColumnText.Census all = cells.census();
    boolean marksAreGaps =
        all.marks() > 0
            && (asked
                || all.isMostly(all.filled() - all.marks())
                || cells.labels().distinct().limit(FEW_CODES + 1).count() > FEW_CODES);
    return marksAreGaps && !all.isText()
        ? new ColumnText.Census(all.filled() - all.marks(), all.numbers(), all.dates(), 0)
        : all;
  }

  @Override
  public int suitability(ColumnText cells) {
    ColumnText.Census census = census(cells, false);
    return census.isMostly(census.numbers()) ? 30 : 0;
  }

  @Override
  public Optional<Option<List<String>>> option() {
    return Optional.of(Option.NUMERIC);
  }

  @Override
  public Verdict fit(ColumnText cells, Request request) {
    return fit(cells, request, false);
  }

  Verdict fit(ColumnText cells, Request request, boolean logarithmic) {
    if (cells.isDeclaredText()) {
      // The user has asked, and has no other way to have text read as dates.
      ColumnKind dates = new DateKind();
      return dates.suitability(cells.interpreted()) > 0
          ? dates.fit(cells.interpreted(), request)
          : fit(cells.interpreted(), request, logarithmic);
    }
    if (census(cells, request.asked()).filled() == 0) {
      return Verdict.leftOut("it is empty");
    }
    boolean wanted = request.asked() || request.named() || NumberColumn.isTime(cells, request);
    if (!wanted && Ids.isName(cells.name()) && cells.isSerial()) {
      return Verdict.leftOut("it looks like an id (--numeric keeps it)");
    }
    if (!wanted && request.edition() > 2 && Ids.isCounter(cells)) {
      return Verdict.leftOut("it only numbers the rows (--numeric keeps it)");
    }
    return NumberColumn.fit(cells, NumberColumn.Spelling.NUMBER, request, logarithmic);
  }

  @Override
  public InputColumn restore(String name, SavedState state) {
    return NumberColumn.of(name, state);
  }
}
