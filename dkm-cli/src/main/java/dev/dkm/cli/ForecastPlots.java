package dev.dkm.cli;

import dev.dkm.api.Estimate;
import dev.dkm.api.Forecast;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Picks;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The numbers behind plots of series: the history, the forecast and its band. */
record ForecastPlots(ModelInfo info, Forecast forecast, double interval) {

  /** The most series on a page of their own, and in a report. */
  static final int ALONE = 48;

  static final int IN_REPORT = 6;
  private static final int MOST_POINTS = 2000;
  private static final int FEWEST_PAST = 120;
  private static final double MILLIS = 864e5;

  Map<String, Object> all(int most) {
    List<Forecast.Series> series = forecast.series();
    return Map.of(
        "dated",
        forecast.dated(),
        "text",
        "The band is the "
            + Summary.percent(interval).replace(".0", "")
            + " interval."
            + (series.size() > most
                ? " These are the first " + most + " of " + series.size() + " series."
                : ""),
        "plots",
        series.stream()
            .limit(most)
            .flatMap(
                own ->
                    IntStream.range(0, info.targets().size()).mapToObj(target -> plot(own, target)))
            .toList());
  }

  private Map<String, Object> plot(Forecast.Series series, int target) {
    Matrix past = series.past();
    int count = series.times().size();
    double unit = forecast.dated() ? MILLIS : 1;
    int[] shown = Picks.thin(count, MOST_POINTS);
    return Map.of(
        "name",
        info.targets().get(target) + (series.name().isEmpty() ? "" : ": " + series.name()),
        "past",
        IntStream.range(
                Math.max(0, past.rows() - Math.min(MOST_POINTS, Math.max(FEWEST_PAST, 4 * count))),
                past.rows())
            .filter(t -> !Double.isNaN(past.get(t, 1 + target)))
            .mapToObj(t -> List.of(unit * past.get(t, 0), past.get(t, 1 + target)))
            .toList(),
        "ahead",
        IntStream.of(shown)
            .mapToObj(
                k -> {
                  Estimate e = forecast.predictions().estimate(series.first() + k, target);
                  return List.of(
                      unit * series.times().get(k),
                      e.mean(),
                      e.quantile((1 - interval) / 2),
                      e.quantile((1 + interval) / 2));
                })
            .toList(),
        "actual",
        IntStream.of(shown)
            .mapToObj(
                k ->
                    List.of(
                        unit * series.times().get(k),
                        forecast
                            .predictions()
                            .actual(series.first() + k, target)
                            .orElse(Double.NaN)))
            .filter(point -> !point.get(1).isNaN())
            .toList());
  }
}
