package dev.dkm.series.internal.state;

import java.util.stream.IntStream;

/**
 * The seasonal naive forecast: the latest earlier value that lies a whole number of seasons back.
 *
 * @param period of the season, or 0 for none
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
public record Naive(Points points, double[] values, double period) {

  /** How many seasons are searched for a value that is not missing. */
  private static final int SEASONS = 4;

  /** Without such a value, it is the latest before the time. */
  public double at(double time) {
    double[] times = points.times();
    double slack = period * 1e-4;
    double first = Math.max(1, Math.ceil((time - slack - times[times.length - 1]) / period));
    for (int k = 0; period > 0 && k < SEASONS; k++) {
      double then = time - (first + k) * period;
      int place = points.upTo(then + slack) - 1;
      if (place >= 0 && times[place] >= then - slack) {
        return values[place];
      }
    }
    return values[Math.max(0, points.upTo(Math.nextDown(time)) - 1)];
  }

  /** Its mean absolute error one season ahead, by which MASE is scaled. */
  public double unit() {
    double[] times = points.times();
    int from = points.upTo(times[0] + period * (1 - 1e-4));
    return IntStream.range(
            Math.max(times.length - Structure.MOST_POINTS, from < times.length ? from : 1),
            times.length)
        .mapToDouble(t -> Math.abs(values[t] - at(times[t])))
        .average()
        .orElse(0);
  }
}
