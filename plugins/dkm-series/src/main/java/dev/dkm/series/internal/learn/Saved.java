package dev.dkm.series.internal.learn;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Doubles;
import dev.dkm.api.Model;
import dev.dkm.api.Scores;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.series.internal.state.Cycle;
import dev.dkm.series.internal.state.Forecaster;
import dev.dkm.series.internal.state.Pick;
import dev.dkm.series.internal.state.Points;
import dev.dkm.series.internal.state.Shock;
import dev.dkm.series.internal.state.Structure;
import dev.dkm.series.internal.state.Track;
import dev.dkm.series.internal.state.Widening;
import dev.dkm.series.internal.time.Course;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A structural model's weights. The history has a row for each point; each target's own matrices
 * begin with its number. Ragged lists have their series' number first in each row.
 */
record Saved(Map<String, Matrix> weights) {
  static final String INPUTS = "history/inputs";

  /** Weights must be finite. */
  private static final double GAP = -Double.MAX_VALUE;

  private static final List<String> METRICS =
      List.of("logLikelihood", "rmse", "mae", "coverage90", "mase", "baselineRmse", "baselineMase");

  void put(History history, Grid grid) {
    List<Course> courses = history.courses();
    weights.put(
        "history/series",
        matrix(
            courses.stream()
                .map(
                    course ->
                        DoubleStream.concat(
                                DoubleStream.of(course.times().length),
                                course.key().stream().mapToDouble(index -> index))
                            .toArray())));
    weights.put(
        "history/times",
        Matrix.of(
            courses.stream().flatMapToDouble(course -> Arrays.stream(course.times())).toArray()));
    weights.put(
        "history/values",
        matrix(
            courses.stream()
                .flatMap(course -> Stream.of(course.values()))
                .map(row -> replaced(row, Double.NaN, GAP))));
    weights.put(INPUTS, matrix(courses.stream().flatMap(course -> Stream.of(course.inputs()))));
    weights.put("grid", Matrix.of(new double[] {grid.months() ? 1 : 0, grid.step()}));
  }

  History history(Features features) {
    List<Course> courses = new ArrayList<>();
    double[] times = get("history/times").toArray();
    int at = 0;
    for (double[] series : rows("history/series").toList()) {
      int end = at + (int) series[0];
      courses.add(
          new Course(
              Arrays.stream(series).skip(1).mapToObj(index -> (int) index).toList(),
              Arrays.copyOfRange(times, at, end),
              Stream.of(rows("history/values", at, end))
                  .map(row -> replaced(row, GAP, Double.NaN))
                  .toArray(double[][]::new),
              rows(INPUTS, at, end)));
      at = end;
    }
    return new History(features.time(), features.names(), courses);
  }

  Grid grid(Features features) {
    return new Grid(features.time().dated(), get("grid").get(0, 0) > 0, get("grid").get(0, 1));
  }

  void put(int target, Forecaster forecaster, List<double[]> learned) {
    List<Track> tracks = forecaster.tracks();
    List<Cycle> cycles = forecaster.structure().cycles();
    Widening widening = forecaster.widening();
    weights.put(
        target + "/cycles",
        matrix(
            cycles.stream().map(cycle -> new double[] {cycle.period(), cycle.monthly() ? 1 : 0})));
    weights.put(
        target + "/harmonics",
        ragged(cycles.size(), c -> cycles.get(c).harmonics().stream().map(k -> new double[] {k})));
    weights.put(target + "/settings", matrix(forecaster.settings().stream()));
    weights.put(
        target + "/widening",
        Matrix.of(new double[] {widening.near(), widening.far(), widening.steps()}));
    weights.put(
        target + "/picks",
        ragged(
            tracks.size(),
            s ->
                forecaster.picks().get(s).stream()
                    .map(
                        pick ->
                            new double[] {
                              pick.setting(), pick.view(), pick.weight(), pick.scale()
                            })));
    weights.put(
        target + "/shocks",
        ragged(
            tracks.size(),
            s ->
                tracks.get(s).shocks().stream()
                    .map(
                        shock ->
                            new double[] {
                              shock.place(),
                              shock.lasting() ? 1 : 0,
                              shock.logged() ? 1 : 0,
                              shock.size()
                            })));
    weights.put(
        target + "/borrowed",
        ragged(
            tracks.size(),
            s -> Stream.of(tracks.get(s).borrowed()).filter(waves -> waves.length > 0)));
    weights.put(target + "/learned", Matrix.of(Doubles.concat(learned.toArray(double[][]::new))));
  }

  Forecaster forecaster(int target, Grid grid, Panel panel, Effects effects) {
    ListMultimap<Integer, double[]> harmonics = ragged(target + "/harmonics");
    Matrix periods = get(target + "/cycles");
    List<Cycle> cycles =
        IntStream.range(0, periods.rows())
            .mapToObj(
                c ->
                    new Cycle(
                        periods.get(c, 0),
                        harmonics.get(c).stream().map(row -> (int) row[0]).toList(),
                        periods.get(c, 1) > 0))
            .toList();
    ListMultimap<Integer, double[]> picks = ragged(target + "/picks");
    ListMultimap<Integer, double[]> shocks = ragged(target + "/shocks");
    ListMultimap<Integer, double[]> borrowed = ragged(target + "/borrowed");
    double[] all = get(target + "/learned").toArray();
    List<double[]> learned = new ArrayList<>();
    for (int s = 0, at = 0; s < panel.times().size(); at += learned.get(s++).length) {
      learned.add(
          Arrays.copyOfRange(all, at, Math.min(all.length, at + panel.times().get(s).length)));
    }
    List<Track> plain = panel.tracks(effects, learned);
    double[] widening = get(target + "/widening").toArray();
    return new Forecaster(
        new Structure(grid.step(), cycles, effects.size()),
        rows(target + "/settings").toList(),
        IntStream.range(0, plain.size())
            .mapToObj(
                s ->
                    new Track(
                        plain.get(s).points(),
                        plain.get(s).values(),
                        shocks.get(s).stream()
                            .map(row -> new Shock((int) row[0], row[1] > 0, row[2] > 0, row[3]))
                            .toList(),
                        Doubles.concat(borrowed.get(s).toArray(double[][]::new))))
            .toList(),
        IntStream.range(0, plain.size())
            .mapToObj(
                s ->
                    picks.get(s).stream()
                        .map(row -> new Pick((int) row[0], (int) row[1], row[2], row[3]))
                        .toList())
            .toList(),
        new Widening(widening[0], widening[1], widening[2]));
  }

  /** The models of the other columns, and how many of each series' points they could see. */
  void putInner(int target, List<Matrix> models, Panel panel) {
    IntStream.range(0, models.size())
        .forEach(k -> weights.put(target + "/inner/" + k, models.get(k)));
    weights.put(
        target + "/seen",
        Matrix.of(panel.times().stream().mapToDouble(times -> times.length).toArray()));
  }

  List<Model> inner(int target, LearnerContext context) {
    return IntStream.range(0, 2)
        .mapToObj(k -> target + "/inner/" + k)
        .filter(weights::containsKey)
        .map(name -> context.open(get(name)))
        .toList();
  }

  int seen(int target, int series) {
    return series < get(target + "/seen").columns()
        ? (int) get(target + "/seen").get(0, series)
        : 0;
  }

  void put(int target, Scores scores) {
    weights.put(
        target + "/scores",
        Matrix.of(
            DoubleStream.concat(
                    DoubleStream.of(scores.rows()), METRICS.stream().mapToDouble(scores::get))
                .toArray()));
  }

  Scores scores(int target) {
    double[] row = get(target + "/scores").toArray();
    return new Scores((int) row[0], Maps.toMap(METRICS, name -> row[1 + METRICS.indexOf(name)]));
  }

  Matrix get(String name) {
    return Objects.requireNonNull(weights.get(name), name);
  }

  private Stream<double[]> rows(String name) {
    return IntStream.range(0, get(name).rows()).mapToObj(get(name)::row);
  }

  private double[][] rows(String name, int from, int to) {
    Matrix all = get(name);
    return all.columns() == 0
        ? Points.of(new double[to - from]).inputs()
        : IntStream.range(from, to).mapToObj(all::row).toArray(double[][]::new);
  }

  private ListMultimap<Integer, double[]> ragged(String name) {
    return Multimaps.transformValues(
        Multimaps.index(rows(name).iterator(), row -> (int) row[0]),
        row -> Arrays.copyOfRange(row, 1, row.length));
  }

  private static Matrix ragged(int count, IntFunction<Stream<double[]>> rows) {
    return matrix(
        IntStream.range(0, count)
            .boxed()
            .flatMap(s -> rows.apply(s).map(row -> Doubles.concat(new double[] {s}, row))));
  }

  private static Matrix matrix(Stream<double[]> rows) {
    return Matrix.of(rows.filter(row -> row.length > 0).toArray(double[][]::new));
  }

  private static double[] replaced(double[] row, double old, double other) {
    double[] copy = row.clone();
    Arrays.setAll(copy, j -> Double.compare(row[j], old) == 0 ? other : row[j]);
    return copy;
  }
}
