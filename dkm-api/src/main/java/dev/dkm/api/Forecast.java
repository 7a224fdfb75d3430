package dev.dkm.api;

import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import java.util.List;

/**
 * The next steps of each of a model's series.
 *
 * @param rows the columns of the series and the time, by series and then by time
 * @param predictions one for each of those rows
 * @param dated whether times count days since 1970, and are not plain numbers
 */
public record Forecast(Table rows, Predictions predictions, List<Series> series, boolean dated) {

  /**
   * One series, as a plot shows it.
   *
   * @param name empty if it is the only one
   * @param past a row for each known point: its time, and then each target, with NaN for a gap
   * @param first the first of its rows in the forecast
   * @param times those of its rows
   */
  public record Series(String name, Matrix past, int first, List<Double> times) {}
}
