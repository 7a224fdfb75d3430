package dev.dkm.series.internal.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Forecasts the latest points of some series from those before them, with settings weighed on those
 * alone.
 *
 * @param period that of the naive forecast
 */
record Backtests(Solver solver, Bank bank, double period) {

  /** The forecasts that are aimed at, from at most so many origins in a series. */
  private static final int FORECASTS = 40;

  private static final int MOST_ORIGINS = 8;
  private static final int FEWEST_POINTS = 3;
  private static final int FEWEST_STEPS = 6;
  private static final int MOST_STEPS = 200;

  /** The trials of each forecast. */
  List<List<Trial>> run(List<Track> tracks) {
    int origins = Math.min(MOST_ORIGINS, (FORECASTS - 1) / tracks.size() + 1);
    // Long records repay no more than the work that training itself took.
    int affordable =
        (int)
            Math.max(
                1, Math.min(origins, Training.WORK / solver.cost(tracks) / bank.settings().size()));
    return IntStream.range(0, affordable)
        .boxed()
        .flatMap(origin -> from(tracks, origin, affordable).stream())
        .toList();
  }

  private List<List<Trial>> from(List<Track> tracks, int origin, int origins) {
    List<Track> before = new ArrayList<>();
    List<Track> whole = new ArrayList<>();
    Map<Integer, Points> asked = new TreeMap<>();
    for (Track track : tracks) {
      int steps =
          (int)
              Math.max(
                  1,
                  Math.min(
                      track.size() / 4.0,
                      Math.max(
                          FEWEST_STEPS, Math.min(MOST_STEPS, 1.5 * solver.structure().season()))));
      int cut =
          track.size()
              - steps
              - origin * Math.max(1, Math.min(steps, (track.size() / 2 - steps) / origins));
      if (cut >= FEWEST_POINTS) {
        asked.put(before.size(), track.points().slice(cut, cut + steps));
        before.add(track.before(cut));
        whole.add(track);
      }
    }
    Forecaster then =
        new Forecaster(
            solver.structure(),
            bank.settings(),
            before,
            new Posterior(solver.evidence(before, bank.settings()), bank, before.size()).picks(),
            Widening.NONE);
    return then.predict(asked, solver.threads()).entrySet().stream()
        .map(
            forecast -> {
              int s = forecast.getKey();
              Track seen = before.get(s);
              Naive naive = new Naive(seen.points(), seen.values(), period);
              double unit = naive.unit();
              return IntStream.range(0, forecast.getValue().size())
                  .mapToObj(
                      i -> {
                        double time = whole.get(s).points().times()[seen.size() + i];
                        return new Trial(
                            then.ahead(s, time),
                            forecast.getValue().get(i),
                            whole.get(s).values()[seen.size() + i],
                            naive.at(time),
                            unit);
                      })
                  .toList();
            })
        .toList();
  }
}
