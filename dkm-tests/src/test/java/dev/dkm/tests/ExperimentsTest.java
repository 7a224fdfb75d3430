package dev.dkm.tests;

import static dev.dkm.samples.Samples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.advice.AdvicePlugin;
import dev.dkm.advice.TradeOff;
import dev.dkm.api.Explanation;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Suggestions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Suggestions on campaigns as laboratories record them. */
class ExperimentsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options LOW = Options.DEFAULTS.with(Option.MINIMISE, true);

  private static double[][] square(int rows) {
    Random random = new Random(rows);
    return Stream.generate(() -> random.doubles(2).toArray()).limit(rows).toArray(double[][]::new);
  }

  private static double[] first(Suggestions next) {
    Table rows = next.rows().table();
    return rows.columns().stream()
        .mapToDouble(column -> Double.parseDouble(column.text(0)))
        .toArray();
  }

  private static Options asking(String goals, String... limits) {
    return Options.DEFAULTS
        .with(AdvicePlugin.GOALS, List.of(goals.split(",")))
        .with(AdvicePlugin.SUBJECT_TO, List.of(limits));
  }

  @Test
  void failedRunsSurviveUpdatingAndSavingAndLeadToTheEdgeOfTheirRegion() throws IOException {
    ToDoubleFunction<double[]> result =
        x -> x[0] > 0.7 ? Double.NaN : Math.pow(x[1] - 0.5, 2) - x[0];
    Model model = DKM.fit(Samples.table(square(14), result), Options.DEFAULTS);
    double best = 0;
    for (int round = 0; round < 8; round++) {
      double[] x = first(model.suggest(LOW.with(Option.BOUNDS, List.of("x1=0:1"))));
      best = x[0] > 0.7 ? best : Math.min(best, result.applyAsDouble(x));
      model =
          DKM.load(
              new ByteArrayInputStream(
                  Samples.bytes(
                      DKM.update(
                          model, Samples.table(new double[][] {x}, result), Listener.SILENT))));
    }
    assertThat(best).isLessThan(-0.66);
    assertThat(model.suggest(LOW).notes()).anyMatch(note -> note.contains("failed runs"));
  }

  @Test
  void aModelThatHoldsNoRowsHoldsNoFailedOnes() {
    Table table = Samples.table(square(20), x -> x[0] > 0.7 ? Double.NaN : x[0]);
    assertThat(DKM.fit(table, Samples.QUICK).suggest(LOW).notes()).isEmpty();
  }

  @Test
  void oneSheetMayHoldBothTheResultsAndTheCandidates() {
    Table sheet = Samples.table(square(30), x -> x[1] > 0.5 ? Double.NaN : x[0]);
    Suggestions next = DKM.fit(sheet, Options.DEFAULTS).suggest(sheet, LOW);
    assertThat(next.notes()).isEmpty();
    assertThat(next.rows().table().column("y").text(0)).isEmpty();
  }

  @Test
  void divergedRunsNeitherMisleadNorAreRepeated() {
    Suggestions next =
        DKM.fit(
                Samples.table(
                    square(30),
                    x ->
                        x[0] > 0.8
                            ? Math.pow(10, 2 + 4 * x[1])
                            : Math.pow(x[0] - 0.4, 2) + Math.pow(x[1] - 0.6, 2)),
                Options.DEFAULTS)
            .suggest(LOW);
    assertThat(first(next)).containsExactly(new double[] {0.4, 0.6}, within(0.06));
    assertThat(next.predictions().estimate(0).mean()).isCloseTo(0, within(0.02));
  }

  @Test
  void ordersOfMagnitudeAreModelledAndSearchedAsSuchAlsoBesideZero() throws IOException {
    double[][] x =
        IntStream.range(0, 16)
            .mapToObj(i -> new double[] {i == 0 ? 0 : Math.pow(10, 0.55 * i - 7)})
            .toArray(double[][]::new);
    Table table = Samples.table(x, row -> -Math.exp(-Math.pow(Math.log10(row[0]) + 4.5, 2) / 2));
    Model model =
        DKM.load(new ByteArrayInputStream(Samples.bytes(DKM.fit(table, Options.DEFAULTS))));
    assertThat(Math.log10(first(model.suggest(LOW))[0])).isCloseTo(-4.5, within(0.15));
    assertThat(DKM.inspect(table, Options.DEFAULTS).get("x1")).contains("logarithm");
    assertThat(DKM.inspect(table, Options.DEFAULTS.with(Option.NUMERIC, List.of("x1"))).get("x1"))
        .doesNotContain("logarithm");
    assertThat(DKM.inspect(Table.of(square(200)), Options.DEFAULTS).get("x1"))
        .doesNotContain("logarithm");
  }

  @Test
  void goalsLimitsAndPendingRuns() {
    double[][] x = square(20);
    Table table =
        Table.of(x)
            .with(Column.of("y1", Stream.of(x).mapToDouble(row -> row[0] + row[1]).toArray()))
            .with(
                Column.of(
                    "y2", Stream.of(x).mapToDouble(row -> row[0] * row[0] + 2 * row[1]).toArray()));
    Model model = DKM.fit(table, Options.DEFAULTS);
    double[] hit = first(model.suggest(asking("y1=0.9", "x1=2*x2")));
    assertThat(hit).containsExactly(new double[] {0.6, 0.3}, within(0.02));
    Suggestions limited = model.suggest(asking("y1=max", "y2<=1"));
    assertThat(limited.predictions().estimate(0, 1).mean()).isBetween(0.85, 1.02);
    assertThat(limited.chances()).containsExactly(limited.predictions().estimate(0, 1).cdf(1));
    Options both = asking("y1=max,y2=min");
    Suggestions one = model.suggest(both);
    double[] next = first(model.suggest(Optional.empty(), Optional.of(one.rows()), both));
    assertThat(Math.hypot(next[0] - first(one)[0], next[1] - first(one)[1])).isGreaterThan(0.05);
    assertThat(TradeOff.of(model, table, asking("y1=max", "y2<=1")).measured())
        .filteredOn(TradeOff.Row::best)
        .singleElement()
        .satisfies(row -> assertThat(row.values().get(0)).isLessThan(1.0));
    assertRefused(
        () -> model.suggest(asking("y1=max", "y2<=1", "y2>=2", "y1>0")),
        "'y2<=1' and 'y2>=2' together");
    assertRefused(() -> model.suggest(asking("y1=max", "y2<=-50", "y1>0")), "meet 'y2<=-50';");
    assertRefused(() -> model.suggest(table, asking("y1=max", "x1>2", "x2<1")), "meets 'x1>2';");
    assertRefused(() -> model.suggest(asking("y3=max")), "y1, y2");
  }

  @Test
  void improvementIsMeasuredWithinTheBounds() {
    Model model =
        DKM.fit(
            Samples.table(square(20), x -> 10 * x[0] + Math.pow(x[1] - 0.3, 2)), Options.DEFAULTS);
    Suggestions next = model.suggest(LOW.with(Option.BOUNDS, List.of("x1=0.7:1")));
    assertThat(next.scores().get(0)).isGreaterThan(0.01);
    assertThat(first(next)[0]).isCloseTo(0.7, within(0.01));
  }

  @Test
  void aRareFlagHasItsTrueWeightInTheBaseline() {
    double[][] x = square(70);
    IntStream.range(0, 70).forEach(row -> x[row][1] = row % 25 == 0 ? 1 : 0);
    Explanation found =
        DKM.fit(
                Samples.table(x, row -> row[0] + 70 * row[1]),
                Options.DEFAULTS.with(Option.SKIP_RULES, List.of("slips")))
            .explain(Table.of(new double[][] {{0.5, 0}}))
            .get(0);
    assertThat(found.effects().get(0, 1)).isCloseTo(-3, within(0.2));
  }

  @Test
  void onceOneCategoryIsPolishedAnotherIsTried() {
    double[] x = {0.1, 0.9, 0.1, 0.9, 0, 0.2, 0.4, 0.45, 0.55, 0.6, 0.8, 1, 0.5};
    Table runs =
        Table.of(
            List.of(
                Column.of("x", x),
                Column.of(
                    "kind",
                    IntStream.range(0, x.length)
                        .mapToObj(i -> i < 4 ? "b" : "a")
                        .toArray(String[]::new)),
                Column.of(
                    "y",
                    IntStream.range(0, x.length)
                        .mapToDouble(i -> Math.pow(x[i] - 0.5, 2) + (i < 4 ? 0.5 : 0))
                        .toArray())));
    Function<Table, String> next =
        rows ->
            DKM.fit(rows, Options.target("y")).suggest(LOW).rows().table().column("kind").text(0);
    assertThat(next.apply(runs)).isEqualTo("b");
    assertThat(
            next.apply(
                runs.select(IntStream.range(0, x.length).map(i -> x.length - 1 - i).toArray())))
        .as("after a run of the other kind")
        .isEqualTo("a");
  }

  @Test
  void farFromAllRowsAFunctionRestsWhereItIsTold() {
    Table table = Samples.table(square(12), x -> Math.sin(6 * x[0]));
    double lowest = Stream.of(square(12)).mapToDouble(x -> Math.sin(6 * x[0])).min().orElseThrow();
    Model model =
        DKM.fit(
            table,
            Options.DEFAULTS
                .with(Option.LEARNERS, List.of("exact"))
                .with(Option.FOLDS, 1)
                .with(Option.KERNEL, Spec.parse("rbf[x1](lengthScale=0.001!)"))
                .with(Option.LIKELIHOOD, Spec.parse("gaussian(rest=-1)")));
    assertThat(model.predict(new double[] {1.2, 0.5}).estimate(0).mean())
        .isCloseTo(lowest, within(1e-6));
  }
}
