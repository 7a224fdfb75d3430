package dev.dkm.inducing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The default model on tables as they come. */
class MessyTablesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options AUTO =
      Options.target("y").with(Option.STEPS, 60).with(Option.FOLDS, 3);

  private final Random random = new Random(3);
  private final Samples.Notes notes = new Samples.Notes();

  @Test
  void repeatedRowsDoNotNarrowTheIntervals() {
    Model model =
        DKM.fit(
            Samples.wave(60, 1).select(IntStream.range(0, 300).map(i -> i % 60).toArray()),
            AUTO,
            notes);
    assertThat(model.evaluate(Samples.wave(1000, 2)).get("coverage90")).isBetween(0.8, 0.97);
    assertThat(notes.text()).contains("240 rows are copies");
  }

  @Test
  void aWildInputIsNamedAndDoesNotFlattenItsColumn() {
    double[][] x = Samples.inputs(200, 2, 1);
    double[] y =
        Stream.of(x)
            .mapToDouble(row -> row[0] + 3 * row[1] + 0.1 * random.nextGaussian())
            .toArray();
    x[7][1] = 54321;
    y[7] = 0;
    Model model = DKM.fit(Table.of(x, y), AUTO, notes);
    assertThat(model.predict(new double[] {1, 1}).estimate(0).mean()).isCloseTo(4, within(0.2));
    assertThat(notes.text()).contains("Warning: Column 'x2' holds '54321'");
  }

  @Test
  void studentTIgnoresWildTargetsThatAreKept() {
    Table data =
        Samples.table(
            Samples.inputs(200, 1, 1),
            x -> random.nextInt(100) == 0 ? 54321 : x[0] + 0.1 * random.nextGaussian());

    Estimate estimate =
        DKM.fit(
                data,
                AUTO.with(Option.STEPS, 200)
                    .with(Option.SKIP_RULES, List.of("slips"))
                    .with(Option.LIKELIHOOD, Spec.of("student-t")))
            .predict(new double[] {0})
            .estimate(0);
    assertThat(estimate.quantile(0.95) - estimate.quantile(0.05)).isLessThan(1);
  }

  @Test
  void anInputMaySpanOrdersOfMagnitudeAndPredictionsStaySaneBeyondIt() {
    Function<Integer, Table> sample =
        n ->
            Samples.table(
                random
                    .doubles(n, -7, 7)
                    .mapToObj(a -> new double[] {Math.exp(a)})
                    .toArray(double[][]::new),
                x -> Math.sin(Math.log(x[0])) + 0.1 * random.nextGaussian());
    Model model = DKM.fit(sample.apply(300), AUTO);
    assertThat(model.evaluate(sample.apply(500)).get("rmse")).isLessThan(0.14);
    Predictions ends = model.predict(new double[] {1}, new double[] {1e7});
    assertThat(ends.estimate(1).mean()).isBetween(-3.0, 3.0);
    assertThat(ends.estimate(1).sd()).isGreaterThan(5 * ends.estimate(0).sd());
  }

  @Test
  void aGapOrACategoryThatTrainingNeverSawWidensTheInterval() {
    double[] a = random.doubles(120).toArray();
    Model model =
        DKM.fit(
            Table.of(
                Column.of("a", a),
                Column.of(
                    "smoker",
                    IntStream.range(0, 120)
                        .mapToObj(i -> i % 2 == 0 ? "no" : "yes")
                        .toArray(String[]::new)),
                Column.of(
                    "y",
                    IntStream.range(0, 120)
                        .mapToDouble(i -> 4 * a[i] + 10 * (i % 2) + 0.1 * random.nextGaussian())
                        .toArray())),
            AUTO);
    Predictions predictions =
        model.predict(
            Table.of(
                Column.of("a", 0.5, Double.NaN, 0.5), Column.of("smoker", "no", "no", "unsure")));
    assertThat(predictions.estimate(0).sd()).isLessThan(0.2);
    assertThat(predictions.estimate(1).sd()).isCloseTo(4 / Math.sqrt(12), within(0.2));
    assertThat(predictions.estimate(2).sd()).isCloseTo(5, within(0.5));
  }

  @Test
  void eachOfManyCategoriesKeepsItsOwnLevel() {
    double[] levels = random.doubles(100, -5, 5).toArray();
    Function<Integer, Table> sample =
        n ->
            Table.of(
                Column.of(
                    "shop",
                    IntStream.range(0, n).mapToObj(i -> "s" + i % 100).toArray(String[]::new)),
                Column.of(
                    "y",
                    IntStream.range(0, n)
                        .mapToDouble(i -> levels[i % 100] + 0.3 * random.nextGaussian())
                        .toArray()));
    assertThat(DKM.fit(sample.apply(600), AUTO).evaluate(sample.apply(300)).get("rmse"))
        .isLessThan(0.4);
  }

  @ParameterizedTest
  @CsvSource({"auto,,true", "auto,constant,false", "gp,learned,true"})
  void theNoiseMayVaryWithTheInputs(String kind, String noise, boolean varies) {
    Table data =
        Samples.table(
            random.doubles(400, -3, 3).mapToObj(a -> new double[] {a}).toArray(double[][]::new),
            x -> Math.cos(x[0]) + 0.05 * Math.pow(10, (x[0] + 3) / 6) * random.nextGaussian());
    Options options =
        kind.equals("auto") ? AUTO : Samples.QUICK.with(Option.MODEL, kind).with(Option.STEPS, 200);
    Model model = DKM.fit(data, noise == null ? options : options.with(Option.NOISE, noise));
    Predictions ends = model.predict(new double[] {-2.4}, new double[] {2.4});
    assertThat(model.info().hasLearnedNoise()).isEqualTo(varies);
    // The true ratio is 6.3.
    assertThat(ends.estimate(1).sd() / ends.estimate(0).sd())
        .isBetween(varies ? 3 : 0.7, varies ? 10 : 1.5);
  }

  @Test
  void constantNoiseGetsNoModelOfItsOwn() {
    assertThat(DKM.fit(Samples.wave(200, 1), AUTO).info().hasLearnedNoise()).isFalse();
  }

  @Test
  void largeCountsStartAtTheirOwnLevel() {
    Table data =
        Samples.table(
            Samples.inputs(150, 1, 1),
            x -> Math.rint(50000 * Math.exp(0.2 * x[0]) + 230 * random.nextGaussian()));
    assertThat(
            DKM.fit(data, AUTO.without(Option.STEPS).with(Option.LIKELIHOOD, Spec.of("poisson")))
                .predict(new double[] {0})
                .estimate(0)
                .mean())
        .isCloseTo(50000, within(500.0));
  }

  @Test
  void farFromTheDataALogTargetStaysInsideItsInterval() {
    Estimate far =
        DKM.fit(
                Samples.table(
                    Samples.inputs(100, 2, 1),
                    x -> Math.exp(2 * x[0] + x[1] + 0.3 * random.nextGaussian())),
                AUTO.with(Option.LOG_TARGET, true))
            .predict(new double[] {60, 0})
            .estimate(0);
    assertThat(far.mean()).isBetween(far.quantile(0.05), far.quantile(0.95));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "gp", "sparse"})
  void aRowThatLacksOneTargetTeachesTheOther(String kind) {
    double[][] x = Samples.inputs(150, 2, 1);
    Table data =
        Samples.table(x, row -> Math.sin(2 * row[0]) + 0.05 * random.nextGaussian())
            .with(
                Column.of(
                    "z",
                    Stream.of(x)
                        .mapToDouble(row -> row[0] < -0.5 ? 5 + row[1] : Double.NaN)
                        .toArray()));
    Predictions predictions =
        DKM.fit(data, AUTO.with(Option.TARGET, List.of("y", "z")).with(Option.MODEL, kind))
            .predict(new double[] {0.8, 0}, new double[] {-1, 1});
    assertThat(predictions.estimate(0, 0).mean()).isCloseTo(1, within(0.15));
    assertThat(predictions.estimate(1, 1).mean()).isCloseTo(6, within(0.15));
  }
}
