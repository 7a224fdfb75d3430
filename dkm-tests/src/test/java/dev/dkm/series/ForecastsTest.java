package dev.dkm.series;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Estimate;
import dev.dkm.api.Forecast;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Forecasts of made-up series, whose right values are known. */
class ForecastsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options TIME = Options.target("y").with(Option.TIME_COLUMN, "t");
  private static final LocalDate START = LocalDate.of(2020, 1, 6);
  private static final IntFunction<Object> DAYS = START::plusDays;
  private static final IntFunction<Object> MONTHS = YearMonth.from(START)::plusMonths;
  private static final double[] WEEK = {-5, -4, -2, 1, 6, 12, -8};

  private final Random random = new Random(1);

  static Stream<Arguments> kinds() {
    return Stream.of(
        kind("a shift of level", DAYS, 150, i -> (i < 120 ? 40 : 130) + WEEK[i % 7]),
        kind("a closure", MONTHS, 96, i -> i >= 60 && i < 64 ? 5 : 200 + i + 25 * wave(i, 12)),
        kind("a mistyped value", DAYS, 80, i -> i == 70 ? 5000 : 50 + WEEK[i % 7]),
        kind(
            "a season that grows with a line", MONTHS, 96, i -> (40 + i) * (1 + 0.2 * wave(i, 12))),
        kind(
            "a peak at each month's end",
            DAYS,
            260,
            i -> START.plusDays(i + 1).getDayOfMonth() == 1 ? 150 : 100),
        kind("a cycle that no calendar has", i -> i, 150, i -> -20 + 10 * wave(i, 17.3)),
        kind("uneven times", i -> uneven(i), 150, i -> 10 * wave(uneven(i), 23)),
        kind(
            "a change of the clocks",
            i -> hour(i).toOffsetDateTime(),
            200,
            i -> 30 + 20 * Math.exp(-Math.pow(hour(i).getHour() - 9, 2) / 4)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("kinds")
  void theNextPointsAreFoundToWithinTwiceTheNoise(
      String name, IntFunction<Object> time, int count, IntToDoubleFunction truth) {
    Predictions predictions =
        DKM.fit(series(time, 0, count, truth), TIME)
            .predict(series(time, count, count + 12, truth));
    assertThat(error(predictions, 0, 12, i -> truth.applyAsDouble(count + i))).isLessThan(2);
  }

  @Test
  void seriesKeepTheirOwnScalesAndOrderAndAShortOneBorrowsItsSeason() {
    IntToDoubleFunction shape = i -> 100 + 30 * wave(i, 12);
    List<Table> shops =
        new ArrayList<>(
            IntStream.range(0, 6)
                .mapToObj(
                    s -> shop("s" + (9 - s), series(MONTHS, 0, 48, shape), Math.pow(10, s - 2)))
                .toList());
    shops.add(shop("new", series(MONTHS, 44, 48, shape), 1));
    Forecast forecast = DKM.fit(stacked(shops), TIME).forecast(ahead(6));
    assertThat(forecast.series())
        .extracting(Forecast.Series::name)
        .containsExactly("s9", "s8", "s7", "s6", "s5", "s4", "new");
    assertThat(forecast.rows().columns())
        .extracting(column -> column.text(7))
        .containsExactly("s8", "2024-02");
    assertThat(error(forecast.predictions(), 0, 6, i -> shape.applyAsDouble(48 + i) / 100))
        .isLessThan(0.02);
    assertThat(error(forecast.predictions(), 30, 6, i -> shape.applyAsDouble(48 + i) * 1000))
        .isLessThan(2000);
    // Its last value would be off by 35.
    assertThat(error(forecast.predictions(), 36, 6, i -> shape.applyAsDouble(48 + i)))
        .isLessThan(8);
  }

  @Test
  void whatIsRarelySoldKeepsItsMeanAndStaysAboveZero() {
    Table sales =
        Table.of(
            times(DAYS, 0, 300),
            Column.of(
                "y",
                random.doubles(300).map(p -> p < 0.08 ? Math.rint(6 + 100 * p) : 0).toArray()));
    Estimate next = DKM.fit(sales, TIME).forecast(ahead(1)).predictions().estimate(0);
    assertThat(next.mean()).isBetween(0.3, 1.6);
    assertThat(next.quantile(0.05)).isZero();
  }

  @Test
  void pathsGiveATotalOfRandomWalksItsCoverage() {
    List<Table> past = new ArrayList<>();
    List<Table> future = new ArrayList<>();
    for (int s = 0; s < 120; s++) {
      double[] walk =
          DoubleStream.iterate(0, y -> y + 2 * random.nextGaussian()).limit(52).toArray();
      past.add(shop("s" + s, series(i -> i, 0, 40, i -> walk[i]), 1));
      future.add(shop("s" + s, series(i -> i, 40, 52, i -> walk[i]), 1));
    }
    Model model = DKM.fit(stacked(past), TIME);
    Matrix draws = model.sample(stacked(future), Options.DEFAULTS.with(Option.DRAWS, 100)).get(0);
    long covered =
        IntStream.range(0, 120)
            .filter(
                s -> {
                  double total = Arrays.stream(new ColumnText(future.get(s), "y").numbers()).sum();
                  long below =
                      IntStream.range(0, 100)
                          .filter(
                              draw ->
                                  IntStream.range(0, 12)
                                          .mapToDouble(i -> draws.get(12 * s + i, draw))
                                          .sum()
                                      < total)
                          .count();
                  return below >= 5 && below <= 95;
                })
            .count();
    assertThat(covered).isBetween(100L, 117L);
    Matrix joint = model.predictJoint(future.get(0)).covariances().get(0);
    assertThat(joint.get(10, 11) / joint.get(11, 11)).isBetween(0.8, 1.0);
  }

  @Test
  void anUpdateAddsTimesAndSeriesAndRefusesAnotherValueForAnOldTime() {
    Table first =
        stacked(
            List.of(
                shop("a", series(DAYS, 0, 40, i -> 50), 1),
                shop("b", series(DAYS, 0, 40, i -> 80), 1)));
    Model model = DKM.fit(first, TIME);
    Table more =
        stacked(
            List.of(
                first.select(39),
                shop("a", series(DAYS, 40, 60, i -> 90), 1),
                shop("c", series(DAYS, 30, 60, i -> 500), 1)));
    assertThat(model.predict(more).flags(30)).containsExactly("unseen:shop");
    Forecast forecast = DKM.update(model, more, Listener.SILENT).forecast(ahead(1));
    assertThat(forecast.rows().column("t").text(0)).isEqualTo(START.plusDays(60).toString());
    assertThat(error(forecast.predictions(), 0, 3, s -> List.of(90, 80, 500).get(s))).isLessThan(2);
    assertRefused(
        () -> DKM.update(model, shop("b", series(DAYS, 39, 41, i -> 70), 1), Listener.SILENT),
        "Row 1",
        "series 'b'",
        "2020-02-14");
  }

  @Test
  void otherColumnsEnterThroughTheUsualLearnersAndNeedFutureValues() throws IOException {
    double[] heat = random.doubles(220, -3, 3).toArray();
    IntToDoubleFunction truth = i -> 100 + 0.2 * i + WEEK[i % 7] + 5 * heat[i] * heat[i];
    Table all = shop("a", series(DAYS, 0, 220, truth), 1).with(Column.of("heat", heat));
    Options options = TIME.with(SeriesPlugin.SERIES, List.of("shop"));
    Model model =
        DKM.load(
            new ByteArrayInputStream(
                Samples.bytes(DKM.fit(all.select(IntStream.range(0, 200).toArray()), options))));
    Table future =
        Table.of(times(DAYS, 200, 210), Column.of("heat", Arrays.copyOfRange(heat, 200, 210)));
    assertThat(
            error(
                model.forecast(future, ahead(10)).predictions(),
                0,
                10,
                i -> truth.applyAsDouble(200 + i)))
        .isLessThan(3);
    assertThat(model.info().relevance()).containsOnlyKeys("heat");
    assertRefused(() -> model.forecast(ahead(10)), "'heat'", "--future");
    assertRefused(() -> model.forecast(future, ahead(11)), "series 'a'", "2020-08-03", "Row 10");
    assertRefused(
        () ->
            model.forecast(
                Table.of(times(DAYS, 200, 202), Column.of("heat", 1, Double.NaN)), ahead(2)),
        "Row 2",
        "series 'a'",
        "'heat'");
  }

  @Test
  void scoresAreBesideTheSeasonalNaiveForecast() {
    IntToDoubleFunction truth = i -> 100 + 2 * i + 20 * wave(i, 12);
    Table data = series(MONTHS, 0, 72, truth);
    Model model = DKM.fit(data, TIME);
    assertThat(model.info().validation().orElseThrow().get("baselineRmse")).isBetween(24.0, 40.0);
    assertThat(model.evaluate(series(MONTHS, 72, 84, truth)).baseline().get("rmse"))
        .isCloseTo(24, within(1.5));
    Backtest test = Backtest.run(DKM::fit, data, 2, TIME.with(Option.HORIZON, 3));
    assertThat(test.byStep()).extracting(Scores::rows).containsExactly(2, 2, 2);
    assertThat(test.all().get("baselineMase")).isCloseTo(1, within(0.1));
    assertThat(test.all().get("mase")).isLessThan(0.15);
  }

  @Test
  void threadsChangeNoBit() {
    Table data =
        stacked(
            IntStream.range(0, 12)
                .mapToObj(s -> shop("s" + s, series(DAYS, s, 40, i -> 50 + WEEK[i % 7]), 1))
                .toList());
    assertThat(Samples.bytes(Dkm.builder().threads(1).build().fit(data, TIME)))
        .isEqualTo(Samples.bytes(Dkm.builder().threads(3).build().fit(data, TIME)));
  }

  @Test
  void aRepeatedTimeNamesItsSeriesAndRowUnlessTheRowsAreEvents() {
    Table two =
        stacked(
            List.of(
                shop("a", series(DAYS, 0, 20, i -> i), 1),
                shop("b", series(DAYS, 0, 20, i -> i), 1),
                shop("b", series(DAYS, 3, 4, i -> i), 1)));
    assertRefused(() -> DKM.fit(two, TIME), "Row 41", "series 'b'", "2020-01-09", "Row 24");
    Model events = DKM.fit(series(i -> i / 3, 0, 60, i -> i), TIME.with(Option.STEPS, 20));
    assertThat(events.info().model()).isEqualTo("gp");
    assertThat(events.forecast(ahead(1)).rows().column("t").text(0)).isEqualTo("20");
  }

  private static Arguments kind(
      String name, IntFunction<Object> time, int count, IntToDoubleFunction truth) {
    return Arguments.of(name, time, count, truth);
  }

  private static double wave(double time, double period) {
    return Math.sin(2 * Math.PI * time / period);
  }

  private static double uneven(int i) {
    return i + 0.45 * Math.sin(i * i);
  }

  private static ZonedDateTime hour(int i) {
    return ZonedDateTime.of(2024, 3, 4, 0, 0, 0, 0, ZoneId.of("America/Chicago")).plusHours(i);
  }

  private static Options ahead(int steps) {
    return Options.DEFAULTS.with(Option.HORIZON, steps);
  }

  private static Column times(IntFunction<Object> time, int from, int to) {
    return Column.of(
        "t", IntStream.range(from, to).mapToObj(time).map(Object::toString).toArray(String[]::new));
  }

  /** With noise of 1. */
  private Table series(IntFunction<Object> time, int from, int to, IntToDoubleFunction truth) {
    return Table.of(
        times(time, from, to),
        Column.of(
            "y",
            IntStream.range(from, to)
                .mapToDouble(i -> truth.applyAsDouble(i) + random.nextGaussian())
                .toArray()));
  }

  private static Table shop(String name, Table series, double factor) {
    return Table.of(
        Column.of("shop", Collections.nCopies(series.rows(), name).toArray(String[]::new)),
        series.column("t"),
        Column.of(
            "y",
            Arrays.stream(new ColumnText(series, "y").numbers()).map(y -> y * factor).toArray()));
  }

  private static Table stacked(List<Table> tables) {
    return Table.of(
        Stream.of("shop", "t", "y")
            .map(
                name ->
                    Column.of(
                        name,
                        tables.stream()
                            .flatMap(table -> new ColumnText(table, name).labels())
                            .toArray(String[]::new)))
            .toList());
  }

  private static double error(
      Predictions predictions, int from, int count, IntToDoubleFunction truth) {
    return Math.sqrt(
        IntStream.range(0, count)
            .mapToDouble(
                i -> Math.pow(predictions.estimate(from + i).mean() - truth.applyAsDouble(i), 2))
            .average()
            .orElseThrow());
  }
}
