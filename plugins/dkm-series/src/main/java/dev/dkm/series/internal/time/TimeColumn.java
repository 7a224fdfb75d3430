package dev.dkm.series.internal.time;

import com.google.common.primitives.Doubles;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.DateOrder;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.ParsePosition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The column of times: plain numbers, or days since 1970 by the local clock.
 *
 * @param order of day and month, where training's dates showed it
 * @param pattern how training spelled its dates, for {@link DateTimeFormatter}
 */
public record TimeColumn(
    String name,
    boolean dated,
    Optional<DateOrder> order,
    String pattern,
    Optional<ZoneId> zone,
    double first,
    double last)
    implements InputColumn {
  private static final double MILLIS = 864e5;
  private static final int CHECKED = 50;

  /**
   * Weeks, and months as spreadsheets and R print them, which only a column of times is taken for.
   */
  private static final List<String> OWN_PATTERNS =
      List.of(
          "YYYY-'W'ww",
          "YYYY'W'ww",
          "YYYY 'W'ww",
          "MMM-uu",
          "MMM uu",
          "uuuu MMM",
          "uuuu-MMM",
          "uuuu MMMM");

  /** Those in which a forecast's times are written, so that they join to the user's. */
  private static final List<String> DAYS =
      List.of(
          "uuuu-MM-dd",
          "uuuu-MM",
          "uuuuMMdd",
          "uuuuMM",
          "uuuu'Q'Q",
          "uuuu-'Q'Q",
          "uuuu 'Q'Q",
          "'Q'Q uuuu",
          "uuuu'M'MM",
          "uuuu/MM",
          "MM/uuuu",
          "MMM uuuu",
          "MMMM uuuu",
          "MMM-uuuu",
          "uuuu/MM/dd",
          "dd.MM.uuuu",
          "dd/MM/uuuu",
          "MM/dd/uuuu",
          "d/M/uuuu",
          "M/d/uuuu",
          "dd-MM-uuuu",
          "dd-MMM-uuuu",
          "d MMM uuuu",
          "MMM d, uuuu");

  private static final List<String> CLOCKS =
      List.of("", " HH:mm:ss", "'T'HH:mm:ss", " HH:mm", "'T'HH:mm", " H:mm");

  /** It takes the time column of the structural model. */
  public static final class Kind implements ColumnKind {
    @Override
    public int suitability(ColumnText cells) {
      return 0;
    }

    @Override
    public boolean claims(String column, Options options) {
      return options.hasAny(Layout.SERIES)
          && options.get(Option.TIME_COLUMN).filter(column::equals).isPresent();
    }

    @Override
    public Verdict fit(ColumnText cells, Request request) {
      TimeColumn column = of(cells);
      return Verdict.of(
          column,
          "the time, from " + column.spell(column.first) + " to " + column.spell(column.last));
    }

    @Override
    public InputColumn restore(String name, SavedState state) {
      return new TimeColumn(
          name,
          !state.texts("pattern").isEmpty(),
          state.texts("order").stream().findFirst().map(DateOrder::valueOf),
          String.join("", state.texts("pattern")),
          state.texts("zone").stream().findFirst().map(ZoneId::of),
          state.numbers("ends").get(0),
          state.numbers("ends").get(1));
    }
  }

  public static TimeColumn of(ColumnText given) {
    ColumnText cells = given.interpreted();
    int[] rows =
        IntStream.range(0, CHECKED)
            .map(k -> (int) ((cells.size() - 1L) * k / (CHECKED - 1)))
            .distinct()
            .toArray();
    boolean numbers =
        IntStream.of(rows).filter(row -> Double.isFinite(cells.number(row))).count()
                > rows.length / 2
            && !cells.hasPeriods();
    String own =
        OWN_PATTERNS.stream()
            .filter(
                pattern ->
                    IntStream.of(rows)
                        .allMatch(row -> Double.isFinite(parsed(cells.label(row), pattern))))
            .findFirst()
            .orElse("");
    Optional<DateOrder> order =
        numbers || !own.isEmpty() ? Optional.empty() : cells.dateOrder(true);
    TimeColumn plain = new TimeColumn(cells.name(), !numbers, order, own, Optional.empty(), 0, 0);
    double[] raw = plain.raw(cells);
    Optional<ZoneId> zone = numbers ? Optional.empty() : Clock.zone(cells, raw);
    double[] times = plain.local(cells, raw);
    String pattern =
        numbers || !own.isEmpty()
            ? own
            : DAYS.stream()
                .flatMap(
                    day ->
                        CLOCKS.stream()
                            .flatMap(
                                clock ->
                                    (zone.isEmpty() ? Stream.of("") : Stream.of("xxx", "XXX", "xx"))
                                        .map(offset -> day + clock + offset)))
                .filter(
                    trial ->
                        IntStream.of(rows)
                            .allMatch(
                                row ->
                                    spell(times[row], formatter(trial), zone)
                                        .equals(cells.label(row))))
                .findFirst()
                .orElse("");
    return new TimeColumn(
        cells.name(), !numbers, order, pattern, zone, Doubles.min(times), Doubles.max(times));
  }

  /** Each cell's time; a gap is an error. */
  public double[] read(ColumnText given) {
    ColumnText cells = given.interpreted();
    return local(cells, raw(cells));
  }

  /** Some times, spelled as training's were. */
  public Column column(double[] times) {
    if (!dated) {
      return Column.of(
          name,
          Arrays.stream(times)
              .map(time -> BigDecimal.valueOf(time).round(new MathContext(13)).doubleValue())
              .toArray());
    }
    IntFunction<ZonedDateTime> at =
        row -> Clock.dateTime(times[row]).atZone(zone.orElse(ZoneOffset.UTC));
    Column typed =
        zone.isPresent()
            ? Column.declared(
                name, Instant.EPOCH.plusMillis(1).atZone(zone.get()), times.length, at)
            : Arrays.stream(times).allMatch(time -> time % 1 == 0)
                ? Column.declared(
                    name, LocalDate.EPOCH, times.length, row -> at.apply(row).toLocalDate())
                : Column.declared(
                    name,
                    LocalDate.EPOCH.atTime(0, 0, 0, 1_000_000),
                    times.length,
                    row -> at.apply(row).toLocalDateTime());
    if (pattern.isEmpty()) {
      return typed;
    }
    DateTimeFormatter formatter = formatter(pattern);
    return typed.spelledAs(
        Column.declared(name, "", times.length, row -> formatter.format(at.apply(row))));
  }

  public String spell(double time) {
    return column(new double[] {time}).text(0);
  }

  /** Whether clocks anywhere showed a time twice, as they went back. */
  public boolean cameTwice(double time) {
    return dated && time % 1 != 0 && Clock.cameTwice(time);
  }

  /** Whether the clocks showed a time; they skip some as they go forward. */
  boolean exists(double time) {
    return zone.map(
            own -> !own.getRules().getValidOffsets(Clock.dateTime(time)).isEmpty() || time % 1 == 0)
        .orElse(true);
  }

  @Override
  public List<Feature> features() {
    return List.of(Feature.of(Feature.Role.NUMBER, name));
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    double[] times = read(cells);
    IntStream.range(0, times.length).forEach(row -> features.set(row, 0, times[row]));
    return new BitSet();
  }

  @Override
  public double[] typical(double share) {
    return new double[] {first + share * (last - first)};
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY
        .withTexts("pattern", dated ? List.of(pattern) : List.of())
        .withTexts("order", order.map(DateOrder::name).stream().toList())
        .withTexts("zone", zone.map(ZoneId::getId).stream().toList())
        .withNumbers("ends", List.of(first, last));
  }

  /** A date with an offset is in UTC. */
  private double[] raw(ColumnText cells) {
    double[] times =
        !dated
            ? cells.numbers()
            : OWN_PATTERNS.contains(pattern)
                    && cells.size() > 0
                    && Double.isFinite(parsed(cells.label(0), pattern))
                ? cells.read(
                    cell -> parsed(cell, pattern), "a time like the others; correct it", false)
                : cells.days(order.or(() -> cells.dateOrder(true)).orElse(DateOrder.DAY_FIRST));
    IntStream.range(0, times.length)
        .filter(row -> Double.isNaN(times[row]))
        .findFirst()
        .ifPresent(
            row -> {
              throw cells.wrong(row, "a time; fill the cell, or delete the row");
            });
    return times;
  }

  private double[] local(ColumnText cells, double[] raw) {
    return !dated
        ? raw
        : IntStream.range(0, raw.length)
            .mapToDouble(row -> rounded(Clock.local(cells.label(row), raw[row], zone)))
            .toArray();
  }

  /** To a millisecond, so that one time is one number however it was reached. */
  static double rounded(double days) {
    return Math.rint(days * MILLIS) / MILLIS;
  }

  private static String spell(double time, DateTimeFormatter formatter, Optional<ZoneId> zone) {
    return formatter.format(Clock.dateTime(time).atZone(zone.orElse(ZoneOffset.UTC)));
  }

  /** With English months and ISO's weeks. */
  private static DateTimeFormatter formatter(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.forLanguageTag("en-US-u-fw-mon-rg-gbzzzz"));
  }

  /** The first day of a week or a month, or NaN. */
  private static double parsed(String cell, String pattern) {
    boolean week = pattern.startsWith("Y");
    ParsePosition end = new ParsePosition(0);
    Object date =
        formatter(pattern + (week ? "-e" : "-d"))
            .toFormat(LocalDate::from)
            .parseObject(cell + "-1", end);
    return date instanceof LocalDate day && end.getIndex() == cell.length() + 2
        ? (double)
            day.minusYears(
                    pattern.endsWith("uuuu") || !pattern.endsWith("uu") || day.getYear() < 2050
                        ? 0
                        : 100)
                .toEpochDay()
        : Double.NaN;
  }
}
