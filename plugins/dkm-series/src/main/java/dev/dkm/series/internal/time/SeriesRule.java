package dev.dkm.series.internal.time;

import com.google.common.collect.Iterables;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.TableRule;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives a table with a time column to the structural model, unless the options ask for something
 * that it does not have.
 */
public final class SeriesRule implements TableRule {

  /** These choose another model, or need one. */
  private static final List<Option<?>> OTHERS =
      List.of(
          Option.KERNEL,
          Option.PRESET,
          Option.STACK,
          Option.INPUT,
          Option.NU,
          Option.LAYERS,
          Option.INDUCING,
          Option.INIT,
          Option.LIKELIHOOD,
          Option.NOISE,
          Option.NOISE_COLUMN,
          Option.WEIGHT_COLUMN,
          Option.GROUP,
          Option.BALANCE,
          Option.CLASS_ORDER);

  /** Before the others, which must know of the task. */
  @Override
  public int order() {
    return 0;
  }

  /** The model finds its own outliers, and equal values are no copies at different times. */
  @Override
  public Set<String> overrules(Case given) {
    return series(given).isPresent() ? Set.of("slips", "copies", "order") : Set.of();
  }

  /** A file may declare its dates to be text. */
  @Override
  public Table screen(Case given) {
    return given
        .options()
        .get(Option.TIME_COLUMN)
        .map(given::cells)
        .filter(ColumnText::isDeclaredText)
        .map(
            cells ->
                given
                    .table()
                    .replacing(Column.of(cells.name(), cells.labels().toArray(String[]::new))))
        .orElse(given.table());
  }

  @Override
  public Options settle(Case given) {
    Options options = given.options();
    Optional<List<String>> found = series(given);
    if (found.isEmpty()) {
      if (options.hasAny(Option.TIME_COLUMN) && obstacle(given).isEmpty()) {
        given
            .listener()
            .note(
                "Many rows share a time, and no columns make them series (--series names some), so"
                    + " they are read as a table that is validated on its later rows.");
      }
      return Options.DEFAULTS;
    }
    List<String> series = found.get();
    String time = options.get(Option.TIME_COLUMN).orElseThrow();
    List<String> fixed =
        series.isEmpty()
            ? List.of()
            : Layout.fixed(
                given.table(),
                series,
                given.inputs().stream()
                    .filter(name -> !name.equals(time) && !series.contains(name))
                    .toList());
    if (!series.isEmpty() && !options.hasAny(Layout.SERIES)) {
      given
          .listener()
          .note(
              "The times repeat, so each value of "
                  + ColumnText.quoted(series)
                  + " is read as a series of its own (--series changes it).");
    }
    if (!fixed.isEmpty()) {
      given
          .listener()
          .note("Left out " + ColumnText.quoted(fixed) + ", which never changes within a series.");
    }
    Stream.<Option<?>>of(
            Option.FOLDS, Option.VALIDATION, Option.CALIBRATION, Option.STEPS, Option.EPOCHS)
        .filter(options::hasAny)
        .forEach(
            option ->
                given
                    .listener()
                    .warning(
                        option
                            + " has no effect on a forecast, which is checked on its own latest"
                            + " rows; drop it."));
    return Options.DEFAULTS
        .with(Option.MODEL, Layout.MODEL)
        .with(Layout.SERIES, series)
        .with(Option.TASK, Task.REGRESSION)
        .with(
            Option.IGNORE,
            Stream.concat(options.get(Option.IGNORE).stream().flatMap(List::stream), fixed.stream())
                .toList())
        .with(
            Option.TARGET_RANGE,
            options
                .get(Option.TARGET_RANGE)
                .orElseGet(
                    () ->
                        given.targets().stream()
                            .map(given::cells)
                            .map(
                                cells ->
                                    IntStream.range(0, cells.size())
                                            .anyMatch(row -> cells.number(row) < 0)
                                        ? ":"
                                        : "0:")
                            .toList()));
  }

  private static Optional<List<String>> series(Case given) {
    Options options = given.options();
    Optional<String> obstacle = obstacle(given);
    if (obstacle.isPresent()
        && (options.hasAny(Layout.SERIES)
            || options.get(Option.MODEL).filter(Layout.MODEL::equals).isPresent())) {
      throw new InputException(
          "%s %s.",
          options.hasAny(Layout.SERIES) ? Layout.SERIES : "--model " + Layout.MODEL,
          obstacle.get());
    }
    options
        .get(Option.TIME_COLUMN)
        .ifPresent(
            time -> {
              for (String name :
                  Iterables.concat(List.of(time), options.get(Layout.SERIES).orElse(List.of()))) {
                given.table().column(name);
                if (!given.inputs().contains(name)
                    || options
                        .get(Layout.SERIES)
                        .filter(names -> names.contains(time))
                        .isPresent()) {
                  throw new InputException(
                      "Column '%s' has two roles; the time, the series, the target and what is"
                          + " ignored must be different columns.",
                      name);
                }
              }
            });
    return obstacle.isPresent()
        ? Optional.empty()
        : Layout.of(given.table(), given.inputs(), options);
  }

  /** Why the structural model cannot be used, as the end of a sentence. */
  private static Optional<String> obstacle(Case given) {
    Options options = given.options();
    if (!options.hasAny(Option.TIME_COLUMN)) {
      return Optional.of("needs the times; name their column with --time-column");
    }
    if (!options
        .get(Option.TASK)
        .map(Task.REGRESSION::equals)
        .orElseGet(
            () ->
                given.targets().stream()
                    .map(given::cells)
                    .allMatch(cells -> isMeasured(cells, options)))) {
      return Optional.of("needs a target of numbers; drop it, or give --task regression");
    }
    return Stream.of(
            OTHERS.stream().filter(options::hasAny),
            options
                .get(Option.MODEL)
                .filter(model -> !Set.of("auto", Layout.MODEL).contains(model))
                .map(model -> Option.MODEL)
                .stream(),
            options
                .get(Option.LEARNERS)
                .filter(ids -> !ids.equals(List.of(Layout.MODEL)))
                .map(ids -> Option.LEARNERS)
                .stream())
        .flatMap(some -> some)
        .findFirst()
        .map(
            other ->
                "is for the default forecast, and "
                    + other
                    + " needs another model; drop one of them");
  }

  /** Two whole numbers are classes, as in any table. */
  private static boolean isMeasured(ColumnText cells, Options options) {
    double[] numbers =
        IntStream.range(0, cells.size())
            .mapToDouble(cells::number)
            .filter(Double::isFinite)
            .toArray();
    return !cells.isDeclaredText()
        && 2L * numbers.length > cells.labels().filter(label -> !label.isEmpty()).count()
        && (options.hasAny(Layout.SERIES)
            || Arrays.stream(numbers).distinct().limit(3).count() != 2
            || Arrays.stream(numbers).anyMatch(value -> value % 1 != 0));
  }
}
