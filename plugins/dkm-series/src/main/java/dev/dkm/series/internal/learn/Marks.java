package dev.dkm.series.internal.learn;

import com.google.common.collect.ImmutableMap;
import dev.dkm.api.Scores;
import dev.dkm.series.internal.state.Naive;
import dev.dkm.series.internal.state.Points;
import dev.dkm.series.internal.state.Track;
import dev.dkm.series.internal.state.Trial;
import dev.dkm.series.internal.time.Course;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Scores forecasts beside the seasonal naive one. */
public final class Marks {
  private Marks() {}

  /**
   * One forecast of one point, in the target's units.
   *
   * @param unit the naive forecast's mean error in training
   */
  public record Mark(
      double error, boolean covered, double logDensity, double naiveError, double unit) {}

  /** MASE leaves out a series on which the naive forecast had no error. */
  public static Scores of(List<Mark> marks) {
    List<Mark> scaled = marks.stream().filter(mark -> mark.unit > 0).toList();
    return new Scores(
        marks.size(),
        ImmutableMap.of(
            "logLikelihood", mean(marks, Mark::logDensity),
            "rmse", Math.sqrt(mean(marks, mark -> mark.error * mark.error)),
            "mae", mean(marks, mark -> Math.abs(mark.error)),
            "coverage90", mean(marks, mark -> mark.covered ? 1 : 0),
            "mase", mean(scaled, mark -> Math.abs(mark.error) / mark.unit),
            "baselineRmse", Math.sqrt(mean(marks, mark -> mark.naiveError * mark.naiveError)),
            "baselineMase", mean(scaled, mark -> Math.abs(mark.naiveError) / mark.unit)));
  }

  /** Of training's trials, which may be of a logarithm. */
  static Scores of(List<Trial> trials, boolean logged) {
    DoubleUnaryOperator own = logged ? Math::exp : value -> value;
    return of(
        trials.stream()
            .map(
                trial -> {
                  double actual = own.applyAsDouble(trial.actual());
                  return new Mark(
                      actual - own.applyAsDouble(trial.fan().mean()),
                      Math.abs(trial.fan().cdf(trial.actual()) - 0.5) <= 0.45,
                      trial.fan().logDensity(trial.actual()) - (logged ? trial.actual() : 0),
                      actual - own.applyAsDouble(trial.naive()),
                      trial.unit() * (logged ? Math.exp(trial.naive()) : 1));
                })
            .toList());
  }

  /** The naive forecast of a target in any series like a history's. */
  public static Function<Course, Naive> naive(History history, Grid grid, int target) {
    Panel panel = Panel.of(history, grid, target);
    double season =
        Cycles.season(
            grid.step(),
            Cycles.of(
                grid,
                IntStream.range(0, panel.times().size())
                    .mapToObj(s -> Track.of(Points.of(panel.times().get(s)), panel.values().get(s)))
                    .toList()));
    return course -> {
      Panel own =
          Panel.of(new History(history.time(), history.names(), List.of(course)), grid, target);
      return new Naive(Points.of(own.times().get(0)), own.values().get(0), season);
    };
  }

  private static double mean(List<Mark> marks, ToDoubleFunction<Mark> value) {
    return marks.stream().mapToDouble(value).average().orElse(0);
  }
}
