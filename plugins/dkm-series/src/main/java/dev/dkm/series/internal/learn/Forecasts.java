package dev.dkm.series.internal.learn;

import com.google.common.primitives.Doubles;
import dev.dkm.api.Forecast;
import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.advice.Adviser;
import dev.dkm.api.spi.advice.OpenModel;
import dev.dkm.series.internal.time.Course;
import dev.dkm.series.internal.time.Grid;
import dev.dkm.series.internal.time.History;
import dev.dkm.series.internal.time.NameColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Answers {@link Model#forecast}: works out each series' next times, joins the other inputs to
 * them, and has the model predict those rows.
 */
public final class Forecasts implements Adviser {

  /** A forecast is held in memory whole. */
  private static final long MOST_ROWS = 5_000_000;

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Optional<Forecast> forecast(OpenModel open, Optional<Dataset> given, Options options) {
    Model model = open.model();
    Optional<StructuralPredictor> own =
        open.predictors().stream()
            .filter(StructuralPredictor.class::isInstance)
            .map(StructuralPredictor.class::cast)
            .findFirst();
    History history = own.map(predictor -> predictor.history).orElseGet(() -> held(open));
    List<String> inputs =
        model.info().inputs().stream()
            .filter(
                name ->
                    !name.equals(history.time().name())
                        && history.names().stream().noneMatch(column -> column.name().equals(name)))
            .toList();
    Optional<Integer> horizon = options.get(Option.HORIZON);
    if (given.isEmpty() && horizon.isEmpty()) {
      throw new InputException("Say how many steps to forecast with --horizon H.");
    }
    if (given.isEmpty() && !inputs.isEmpty()) {
      throw new InputException(
          "The model also takes %s; give their future values with --future FILE, or train with"
              + " --ignore for them.",
          ColumnText.quoted(inputs));
    }
    if ((long) horizon.orElse(0) * history.courses().size() > MOST_ROWS) {
      throw new InputException(
          "%d steps of %d series exceed the limit of %d rows; lower --horizon.",
          horizon.orElse(0), history.courses().size(), MOST_ROWS);
    }
    Grid grid = history.grid();
    Optional<Future> future =
        given.map(data -> new Future(history, grid, data.table(), inputs, open.schema()));
    List<Forecast.Series> series = new ArrayList<>();
    List<Course> owners = new ArrayList<>();
    List<Integer> sources = new ArrayList<>();
    boolean logged = own.filter(StructuralPredictor::isLogged).isPresent();
    for (Course course : history.courses()) {
      Optional<double[]> next =
          horizon.map(count -> grid.next(course.times(), count, history.time()));
      List<Integer> rows = future.map(known -> known.rows(course, next)).orElse(List.of());
      List<Double> times =
          future
              .map(known -> rows.stream().map(known::time).toList())
              .orElseGet(() -> Doubles.asList(next.orElseThrow()));
      if (!times.isEmpty()) {
        series.add(
            new Forecast.Series(
                history.name(course.key()),
                Matrix.of(
                    course.times().length,
                    1 + model.info().targets().size(),
                    (t, j) ->
                        j == 0
                            ? course.times()[t]
                            : logged
                                ? Math.exp(course.values()[t][j - 1])
                                : course.values()[t][j - 1]),
                owners.size(),
                times));
      }
      owners.addAll(Collections.nCopies(times.size(), course));
      sources.addAll(rows);
    }
    List<Column> columns = new ArrayList<>();
    IntStream.range(0, history.names().size())
        .forEach(
            i -> {
              NameColumn name = history.names().get(i);
              columns.add(
                  Column.declared(
                      name.name(),
                      "",
                      owners.size(),
                      row -> name.label(owners.get(row).key().get(i))));
            });
    columns.add(
        history
            .time()
            .column(
                series.stream()
                    .flatMap(each -> each.times().stream())
                    .mapToDouble(time -> time)
                    .toArray()));
    Table rows = Table.of(columns);
    return Optional.of(
        new Forecast(
            rows,
            model.predict(future.map(known -> known.joined(columns, sources)).orElse(rows)),
            series,
            history.time().dated()));
  }

  /** Any other model of a time series knows its last time if it holds its rows. */
  private static History held(OpenModel open) {
    ModelInfo info = open.model().info();
    String time =
        info.options()
            .get(Option.TIME_COLUMN)
            .orElseThrow(
                () ->
                    new InputException(
                        "The model has no times to go on from; train it with --time-column NAME."));
    return History.of(
        open.heldRows()
            .orElseThrow(
                () ->
                    new InputException(
                        "This model does not hold its rows, and so not its last time; use dkm"
                            + " predict on a file of the times.")),
        time,
        List.of(),
        info.targets());
  }
}
