package dev.dkm.series;

import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.series.internal.learn.Marks;
import dev.dkm.series.internal.state.Naive;
import dev.dkm.series.internal.time.Course;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import dev.dkm.series.internal.time.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Forecasts from several origins in the past, each by a model that was trained on the rows before
 * it. Each score has {@code mase}, {@code rmse}, {@code mae}, {@code coverage90} and {@code
 * logLikelihood} for the first target, and the seasonal naive forecast's {@code baselineMase} and
 * {@code baselineRmse}.
 *
 * @param origins how many the series were long enough for
 * @param bySeries by name
 * @param byStep one step ahead first
 */
public record Backtest(int origins, Scores all, Map<String, Scores> bySeries, List<Scores> byStep) {
  private static final int FEWEST_POINTS = 4;

  private record Point(String series, int step, Marks.Mark mark) {}

  /**
   * Runs one. The origins are a horizon apart where there is room, and each series counts them back
   * from its own end.
   *
   * @param fit {@code dkm::fit}
   * @param options those of training, with {@link Option#TIME_COLUMN} and {@link Option#HORIZON}
   */
  public static Backtest run(
      BiFunction<Dataset, Options, Model> fit, Dataset data, int origins, Options options) {
    Table table = data.table();
    String time =
        options
            .get(Option.TIME_COLUMN)
            .orElseThrow(
                () ->
                    new InputException(
                        "A backtest needs the times; name their column with --time-column."));
    int horizon =
        options
            .get(Option.HORIZON)
            .orElseThrow(
                () ->
                    new InputException(
                        "Say how many steps a backtest forecasts with --horizon H."));
    List<String> targets =
        options
            .get(Option.TARGET)
            .orElseThrow(() -> new InputException("Say which column to forecast with --target."));
    if (origins < 1) {
      throw new InputException(
          "A backtest needs at least 1 origin, not %d; raise --splits.", origins);
    }
    List<String> inputs =
        table.columns().stream()
            .map(Column::name)
            .filter(
                name ->
                    !targets.contains(name)
                        && !options.get(Option.IGNORE).orElse(List.of()).contains(name))
            .toList();
    List<String> series =
        Layout.of(table, inputs, options)
            .orElseThrow(
                () ->
                    new InputException(
                        "Many rows share a time, so there are no steps to count; name the columns"
                            + " that tell series apart with --series, or drop --horizon."));
    History history = History.of(table, time, series, targets);
    Grid grid = history.grid();
    Function<Course, Naive> naives = Marks.naive(history, grid, 0);
    int longest =
        history.courses().stream().mapToInt(course -> course.known(0).length).max().orElse(0);
    int room = longest - Math.max(FEWEST_POINTS, longest / 3) - horizon;
    if (room < 0) {
      throw new InputException(
          "The longest series has %d points, too few to test %d steps ahead; lower --horizon.",
          longest, horizon);
    }
    int count = Math.min(origins, room + 1);
    List<Point> points = new ArrayList<>();
    for (int origin = 0; origin < count; origin++) {
      int back = horizon + origin * Math.min(horizon, room / Math.max(1, count - 1));
      List<Course> courses =
          history.courses().stream()
              .filter(course -> course.known(0).length >= back + FEWEST_POINTS)
              .toList();
      List<Course> before = courses.stream().map(course -> part(course, 0, -back)).toList();
      List<Course> after =
          courses.stream().map(course -> part(course, -back, horizon - back)).toList();
      Predictions predictions =
          fit.apply(rows(table, before), options.without(Option.HORIZON).without(Option.CHECKPOINT))
              .predict(rows(table, after));
      for (int s = 0; s < courses.size(); s++) {
        Naive naive = naives.apply(before.get(s));
        double unit = naive.unit();
        for (int step = 0; step < horizon; step++) {
          Estimate estimate = predictions.estimate(s * horizon + step);
          double actual = after.get(s).values()[step][0];
          points.add(
              new Point(
                  history.name(courses.get(s).key()),
                  step,
                  new Marks.Mark(
                      actual - estimate.mean(),
                      estimate.quantile(0.05) <= actual && actual <= estimate.quantile(0.95),
                      estimate.logDensity(actual),
                      actual - naive.at(grid.at(after.get(s).times()[step])),
                      unit)));
        }
      }
    }
    return new Backtest(
        count,
        Marks.of(points.stream().map(Point::mark).toList()),
        by(points, Point::series),
        List.copyOf(by(points, Point::step).values()));
  }

  /**
   * Its points with a target from one to another, counted from its end; a first of 0 is its start.
   */
  private static Course part(Course course, int from, int to) {
    int[] known = course.known(0);
    int[] kept = Arrays.copyOfRange(known, from == 0 ? 0 : known.length + from, known.length + to);
    return new Course(
        course.key(),
        IntStream.of(kept).mapToDouble(t -> course.times()[t]).toArray(),
        IntStream.of(kept).mapToObj(t -> course.values()[t]).toArray(double[][]::new),
        IntStream.of(kept).mapToObj(t -> course.inputs()[t]).toArray(double[][]::new));
  }

  private static Table rows(Table table, List<Course> courses) {
    return table.select(
        courses.stream()
            .flatMap(course -> Stream.of(course.inputs()))
            .mapToInt(row -> (int) row[0])
            .toArray());
  }

  private static <K> Map<K, Scores> by(List<Point> points, Function<Point, K> key) {
    return Collections.unmodifiableMap(
        points.stream()
            .collect(
                Collectors.groupingBy(
                    key,
                    LinkedHashMap::new,
                    Collectors.collectingAndThen(
                        Collectors.mapping(Point::mark, Collectors.toList()), Marks::of))));
  }
}
