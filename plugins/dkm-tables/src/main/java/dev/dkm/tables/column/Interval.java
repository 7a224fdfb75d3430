package dev.dkm.tables.column;

import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.InputColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;

/** The numbers or dates between two ends, or the whole ones among them. */
record Interval(NumberColumn column, double low, double high, boolean whole)
    implements InputColumn.Range {
  @Override
  public Column at(double[] places) {
    // More digits than this would only be noise to whoever sets up the measurement.
    int digits = high > low ? 5 - (int) Math.floor(Math.log10(high - low)) : 0;
    return column.column(
        Arrays.stream(places)
            .map(
                place ->
                    whole
                        ? Math.floor(low + place * (high - low + 1))
                        : BigDecimal.valueOf(low + place * (high - low))
                            .setScale(digits, RoundingMode.HALF_EVEN)
                            .doubleValue())
            .map(value -> Math.max(low, Math.min(high, value)))
            .toArray());
  }

  @Override
  public double[] places(ColumnText cells) {
    return Arrays.stream(column.read(cells))
        .map(value -> (value - low + (whole ? 0.5 : 0)) / (high - low + (whole ? 1 : 0)))
        .toArray();
  }
}
