package dev.dkm.tables.column;

import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.Interval;
import java.util.Arrays;
import java.util.Optional;

/** The numbers or dates of a column between two ends. */
record Span(NumberColumn column, Interval ends) implements InputColumn.Range {
  @Override
  public Column at(double[] places) {
    return column.column(Arrays.stream(places).map(ends::at).toArray());
  }

  @Override
  public double[] places(ColumnText cells) {
    return Arrays.stream(column.read(cells)).map(ends::place).toArray();
  }

  @Override
  public Optional<Interval> numbers() {
    return Optional.of(ends).filter(own -> column.spelling() == NumberColumn.Spelling.NUMBER);
  }
}
