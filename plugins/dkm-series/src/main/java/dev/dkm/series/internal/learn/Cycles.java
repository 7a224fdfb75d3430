package dev.dkm.series.internal.learn;

import dev.dkm.api.math.Periodogram;
import dev.dkm.series.internal.state.Cycle;
import dev.dkm.series.internal.state.Structure;
import dev.dkm.series.internal.state.Track;
import dev.dkm.series.internal.time.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cycles that a file's series may have: the calendar's, and any others that they show. */
final class Cycles {
  private static final double YEAR = 365.2425;
  private static final int MOST_FOUND = 2;

  /** The points of one periodogram, and of all together. */
  private static final int POINTS = 1200;

  private static final int ALL_POINTS = 4800;
  private static final int MOST_SERIES = 24;

  /** A week's waves down to five hours, beside the day's. */
  private static final int WEEKLY_HARMONICS = 34;

  private Cycles() {}

  /** A period that a series shows, and the span over which it does. */
  private record Peak(double period, double span) {

    /** Whether the span cannot tell it from another. */
    boolean isNear(double other) {
      return Math.abs(1 / period - 1 / other) * span < 1;
    }
  }

  /** The first is the naive forecast's. */
  static List<Cycle> of(Grid grid, List<Track> tracks) {
    double step = grid.step();
    double span =
        tracks.stream()
            .map(track -> track.points().times())
            .mapToDouble(times -> times[times.length - 1] - times[0])
            .max()
            .orElse(0);
    List<Cycle> cycles = new ArrayList<>();
    if (grid.months()) {
      cycles.add(Cycle.of(12, step, 6));
    } else if (grid.dated()) {
      cycles.add(Cycle.of(1, step, 24));
      cycles.add(Cycle.of(7, step, WEEKLY_HARMONICS, 7));
      cycles.add(Cycle.of(YEAR, step, step < 2 ? 8 : 16));
      if (step == 1 && span > 80) {
        cycles.add(new Cycle(YEAR / 12, List.of(1, 2, 3), true));
      }
    }
    cycles.removeIf(
        cycle ->
            cycle.harmonics().isEmpty()
                || span < 1.1 * cycle.period()
                || cycle.period() / step > Structure.MOST_POINTS / 2.0);
    List<Cycle> calendar = List.copyOf(cycles);
    List<Track> some = some(tracks);
    List<Peak> peaks = some.stream().flatMap(track -> peaks(track, step)).toList();
    for (Peak peak : peaks) {
      double[] alike =
          peaks.stream()
              .filter(other -> peak.isNear(other.period))
              .mapToDouble(Peak::period)
              .sorted()
              .toArray();
      // A cycle that changes has sidebands.
      boolean known =
          cycles.stream()
              .anyMatch(
                  cycle ->
                      new Peak(peak.period, peak.span / 2)
                          .isNear(
                              cycle.period()
                                  / Math.max(1, Math.rint(cycle.period() / peak.period))));
      if (!known
          && cycles.size() < calendar.size() + MOST_FOUND
          && alike.length > (calendar.isEmpty() ? 0.15 : 0.5) * some.size()) {
        double period = alike[alike.length / 2];
        double whole = Math.rint(period / step) * step;
        cycles.add(
            Cycle.of(new Peak(period, 4 * peak.span).isNear(whole) ? whole : period, step, 12));
      }
    }
    return List.copyOf(cycles);
  }

  /** The season of the naive forecast, in whole steps; 0 for none. */
  static double season(double step, List<Cycle> cycles) {
    return cycles.stream()
        .limit(1)
        .mapToDouble(cycle -> Math.rint(cycle.period() / step) * step)
        .sum();
  }

  /** The longest few. */
  private static List<Track> some(List<Track> tracks) {
    List<Track> longest =
        tracks.stream()
            .sorted(Comparator.comparingInt(track -> -track.points().size()))
            .limit(MOST_SERIES)
            .toList();
    return longest.subList(
        0, Math.min(longest.size(), Math.max(2, ALL_POINTS / longest.get(0).points().size())));
  }

  /** Those of its latest points and, if it is much longer, of the means of its stretches. */
  private static Stream<Peak> peaks(Track track, double step) {
    int n = track.points().size();
    int stride = Math.min(n, Structure.MOST_POINTS) / POINTS;
    return IntStream.of(1, stride)
        .distinct()
        .filter(each -> each > 0)
        .boxed()
        .flatMap(
            each -> {
              double[] times = means(track.points().times(), each);
              double span = times[times.length - 1] - times[0];
              return new Periodogram(times, means(track.values(), each))
                  .cycles().stream()
                      .filter(period -> period >= (each == 1 ? 1.99 * step : 8 * each * step))
                      .map(period -> new Peak(period, span));
            });
  }

  private static double[] means(double[] values, int each) {
    int count = Math.min(POINTS, values.length / each);
    return IntStream.range(0, count)
        .map(k -> values.length - (count - k) * each)
        .mapToDouble(from -> Arrays.stream(values, from, from + each).average().orElseThrow())
        .toArray();
  }
}
