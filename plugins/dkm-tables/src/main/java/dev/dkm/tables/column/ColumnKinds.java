package dev.dkm.tables.column;

import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;

/** Offers this package's kinds. */
public final class ColumnKinds {
  private ColumnKinds() {}

  public static void register(Extensions extensions) {
    extensions.add(
        ColumnKind.class,
        "number",
        "Numbers, with a marker for any gaps",
        settings -> new NumberKind());
    extensions.add(
        ColumnKind.class,
        "log-number",
        "Numbers that span orders of magnitude, by their logarithms",
        settings -> new LogKind());
    extensions.add(LogKind.OPTION);
    extensions.add(
        ColumnKind.class, "date", "Dates and times, as days", settings -> new DateKind());
    extensions.add(
        ColumnKind.class,
        "period",
        "Dates such as 2019-07, 2019Q3 or 20240131",
        settings -> new PeriodKind());
    extensions.add(
        ColumnKind.class,
        "limited-number",
        "Numbers among which are limits, such as <53",
        settings -> new LimitColumn.Kind());
    extensions.add(
        ColumnKind.class,
        "worded-number",
        "Numbers among which a few words stand for gaps",
        settings -> new WordedColumn.Kind());
    extensions.add(
        ColumnKind.class,
        "category",
        "An indicator for each value",
        settings -> new CategoryKind());
    extensions.add(
        ColumnKind.class,
        "string",
        "Text as it stands, for a kernel that asks for it",
        settings -> new StringKind());
    extensions.add(
        DataKind.class,
        Precomputed.ID,
        "A table whose input columns are a Gram matrix",
        settings -> new Precomputed());
    extensions.add(
        ColumnKernel.class,
        Precomputed.ID,
        "What --precomputed reads",
        settings -> new PrecomputedKernel());
  }
}
