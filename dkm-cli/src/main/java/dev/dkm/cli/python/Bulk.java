package dev.dkm.cli.python;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.files.Json;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Between whole arrays and dkm's own types. */
public final class Bulk {
  /** NumPy's missing time. */
  private static final long NO_TIME = Long.MIN_VALUE;

  private static final long DAY = Duration.ofDays(1).dividedBy(ChronoUnit.MICROS.getDuration());

  private Bulk() {}

  /**
   * From the JSON of a config file. The caller makes paths absolute, since Java's working folder
   * never moves.
   */
  public static Options options(Dkm dkm, String json, UnaryOperator<String> absolute) {
    Options given =
        Json.options(json.getBytes(StandardCharsets.UTF_8), "The options", dkm.options());
    Map<String, Object> values = new HashMap<>(given.asMap());
    dkm.options().stream()
        .filter(given::hasPath)
        .forEach(
            option ->
                values.put(
                    option.name(), absolute.apply(given.get(option).orElseThrow().toString())));
    return Options.of(values, dkm.options());
  }

  /**
   * Each row's place among some values, or -1 for a gap. Values that are not declared may spell
   * numbers or dates.
   */
  public static Column text(String name, int[] places, String[] values, boolean declared) {
    return declared
        ? Column.declared(
            name, "", places.length, row -> places[row] < 0 ? null : values[places[row]])
        : Column.of(
            name,
            IntStream.of(places)
                .mapToObj(place -> place < 0 ? "" : values[place])
                .toArray(String[]::new));
  }

  /** From microseconds since 1970. With no zone, they are those of a clock on the wall. */
  public static Column times(String name, long[] micros, String zone) {
    boolean days = LongStream.of(micros).allMatch(time -> time == NO_TIME || time % DAY == 0);
    ZoneId id = zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone);
    LongFunction<Object> value =
        time -> {
          ZonedDateTime full = Instant.EPOCH.plus(time, ChronoUnit.MICROS).atZone(id);
          return !zone.isEmpty() ? full : days ? full.toLocalDate() : full.toLocalDateTime();
        };
    return Column.declared(
        name,
        value.apply(1),
        micros.length,
        row -> micros[row] == NO_TIME ? null : value.apply(micros[row]));
  }

  /** Whose rows are named as Python counts them. */
  public static Table table(Column[] columns, String[] categories) {
    return new Table(
        List.of(columns),
        row -> "The row at position " + row,
        categories.length == 0
            ? Options.DEFAULTS
            : Options.DEFAULTS.with(Option.CATEGORICAL, List.of(categories)));
  }

  /** A column's numbers, if it was made of those. */
  public static double @Nullable [] numbers(Column column) {
    return column
        .numbers()
        .map(cells -> IntStream.range(0, column.size()).mapToDouble(cells).toArray())
        .orElse(null);
  }

  /** A column's cells, as JSON. */
  public static String texts(Column column) {
    return Json.text(IntStream.range(0, column.size()).mapToObj(column::text).toList());
  }

  /** Row by row: a target's mean, its deviation with and without the noise, and some quantiles. */
  public static double[] estimates(
      Predictions made, int target, double[] levels, boolean parallel) {
    return rows(made, parallel)
        .mapToObj(row -> made.estimate(row, target))
        .flatMapToDouble(
            own ->
                DoubleStream.concat(
                    DoubleStream.of(own.mean(), own.sd(), own.modelSd()),
                    DoubleStream.of(levels).map(own::quantile)))
        .toArray();
  }

  /** Row by row: the place of the predicted class, and each one's probability. */
  public static double[] classes(Predictions made, List<String> classes, boolean parallel) {
    return rows(made, parallel)
        .boxed()
        .flatMapToDouble(
            row ->
                DoubleStream.concat(
                    DoubleStream.of(classes.indexOf(made.label(row))),
                    DoubleStream.of(made.probabilities(row))))
        .toArray();
  }

  /** Each row's flags, as JSON. */
  public static String flags(Predictions made) {
    return Json.text(rows(made, false).mapToObj(row -> String.join(";", made.flags(row))).toList());
  }

  private static IntStream rows(Predictions made, boolean parallel) {
    IntStream all = IntStream.range(0, made.rows());
    return parallel ? all.parallel() : all;
  }
}
