package dev.dkm.series.internal.learn;

import com.google.common.collect.Maps;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.series.internal.state.Fan;
import dev.dkm.series.internal.state.Forecaster;
import dev.dkm.series.internal.state.Naive;
import dev.dkm.series.internal.state.Points;
import dev.dkm.series.internal.state.Threads;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One target's model. It takes any rows to their series, and answers in the target's own units. */
final class Target {

  /** How much wider than the known series lie the guess at an unknown one is. */
  private static final double STRANGER = 2;

  final Forecaster forecaster;
  final Effects effects;
  private final Grid grid;
  private final Panel panel;
  private final Map<List<Integer>, Integer> series = new HashMap<>();
  private final Fan unknown;

  /**
   * Some rows of one series.
   *
   * @param rows their numbers
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
  record Asked(int[] rows, Points points) {}

  Target(LearnerContext context, Saved saved, History history, int target) {
    Features features = Features.of(context.schema());
    grid = saved.grid(features);
    panel = Panel.of(history, grid, target);
    effects = new Effects(features, saved.inner(target, context));
    forecaster = saved.forecaster(target, grid, panel, effects);
    panel.numbers().forEach(c -> series.put(history.courses().get(c).key(), series.size()));
    Scaling all = context.schema().scalings().get(target);
    unknown = Fan.around(all.mean(), STRANGER * all.sd());
  }

  /** The rows of each known series, by its number. */
  Map<Integer, Asked> asked(List<History.Entry> entries) {
    double[] learned = effects.learned(entries.stream().map(History.Entry::inputs).toList());
    Map<Integer, Asked> asked = new TreeMap<>();
    entries.stream()
        .collect(Collectors.groupingBy(entry -> series.getOrDefault(entry.key(), -1)))
        .forEach(
            (s, own) -> {
              if (s >= 0) {
                int[] rows = own.stream().mapToInt(History.Entry::row).toArray();
                asked.put(
                    s,
                    new Asked(
                        rows,
                        new Points(
                            own.stream().mapToDouble(entry -> grid.at(entry.time())).toArray(),
                            effects
                                .inputs(panel.rows().get(s))
                                .apply(
                                    own.stream()
                                        .map(History.Entry::inputs)
                                        .toArray(double[][]::new),
                                    IntStream.of(rows)
                                        .filter(row -> row < learned.length)
                                        .mapToDouble(row -> learned[row])
                                        .toArray()))));
              }
            });
    return asked;
  }

  Fan[] fans(List<History.Entry> entries, Threads threads) {
    Map<Integer, Asked> asked = asked(entries);
    Map<Integer, List<Fan>> fans =
        forecaster.predict(Maps.transformValues(asked, Asked::points), threads);
    return spread(asked, entries.size(), s -> Objects.requireNonNull(fans.get(s)));
  }

  /** The seasonal naive forecast, whose error grows as a random walk's. */
  Fan[] naive(List<History.Entry> entries) {
    double season = Cycles.season(grid.step(), forecaster.structure().cycles());
    Map<Integer, Asked> asked = asked(entries);
    return spread(
        asked,
        entries.size(),
        s -> {
          Naive naive =
              new Naive(forecaster.tracks().get(s).points(), panel.values().get(s), season);
          double unit = Math.max(naive.unit(), 1e-9 * unknown.width());
          return Arrays.stream(Objects.requireNonNull(asked.get(s)).points.times())
              .mapToObj(
                  time ->
                      Fan.around(
                          naive.at(time),
                          unit
                              * Math.sqrt(
                                  Math.PI
                                      / 2
                                      * Math.max(
                                          1,
                                          Math.ceil(
                                              forecaster.ahead(s, time)
                                                  / Math.max(1, season / grid.step()))))))
              .toList();
        });
  }

  private Fan[] spread(Map<Integer, Asked> asked, int rows, IntFunction<List<Fan>> ofSeries) {
    Fan[] fans = new Fan[rows];
    Arrays.fill(fans, unknown);
    asked.forEach(
        (s, own) -> {
          List<Fan> found = ofSeries.apply(s);
          IntStream.range(0, own.rows.length).forEach(i -> fans[own.rows[i]] = found.get(i));
        });
    return fans;
  }
}
