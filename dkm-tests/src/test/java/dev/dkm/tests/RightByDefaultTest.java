package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary tables under the default settings, from training to scoring and updating. */
class RightByDefaultTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options Y = Options.target("y");
  private static final Options GP =
      Y.with(Option.MODEL, "gp").with(Option.FOLDS, 1).with(Option.STEPS, 25);

  private final Random random = new Random(1);
  private final Samples.Notes notes = new Samples.Notes();
  @TempDir Path folder;

  @Test
  void equalRowsThatAreRealAreEvidence() {
    Column pain = numbers("pain", 300, row -> row < 200 ? 0 : 3 * random.nextDouble());
    Table table =
        Table.of(
            pain,
            text(
                "y",
                300,
                row -> (row < 200 ? row % 50 == 0 : random.nextBoolean()) ? "ill" : "well"));
    assertThat(
            DKM.fit(table, Y.with(Option.STEPS, 60)).predict(new double[] {0}).probabilities(0)[0])
        .isBetween(0.01, 0.06);
  }

  @Test
  void aSlipSpoilsNeitherTrainingNorUpdatingNorScoring() {
    Model model = DKM.fit(spoiled(houses(150)), GP, notes);
    assertThat(model.evaluate(spoiled(houses(300))).get("rmse")).isLessThan(12);
    assertThat(DKM.update(model, spoiled(houses(10)), notes).evaluate(houses(300)).get("rmse"))
        .isLessThan(12);
    assertThat(notes.text().split("looks mistyped")).hasSize(3);
    assertThat(
            DKM.fit(spoiled(houses(150)), GP.with(Option.SKIP_RULES, List.of("slips")))
                .evaluate(houses(300))
                .get("rmse"))
        .isGreaterThan(100);
  }

  @Test
  void predictionsKeepToAPileUpUntilARowLiesBeyondIt() throws IOException {
    Function<double[], Table> claims =
        x ->
            Table.of(
                Column.of("x", x),
                numbers("y", x.length, row -> Math.max(0, x[row] + random.nextGaussian())));
    Model model = reloaded(DKM.fit(claims.apply(random.doubles(210, -3, 3).toArray()), GP));
    Estimate low = model.predict(new double[] {-2}).estimate(0);
    assertThat(List.of(low.quantile(0.05), low.cdf(-0.01))).containsOnly(0.0);
    assertThat(low.mean()).isBetween(0.0, 0.3);
    assertThat(
            DKM.update(model, Table.of(Column.of("x", -2), Column.of("y", -0.5)), notes)
                .predict(new double[] {-2})
                .estimate(0)
                .quantile(0.05))
        .isNegative();
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 20})
  void intervalsHoldOnFewRows(int rows) {
    assertThat(
            IntStream.range(0, 12)
                .mapToDouble(
                    seed ->
                        DKM.fit(Samples.wave(rows, 100 + seed), Y)
                            .evaluate(Samples.wave(200, 50 + seed))
                            .get("coverage90"))
                .average()
                .orElseThrow())
        .isBetween(0.85, 0.96);
  }

  @Test
  void tooFewRowsToCheckAreRefused() {
    Samples.assertRefused(() -> DKM.fit(Samples.wave(3, 1), Y), "3 rows", "--folds 1");
  }

  @Test
  void knownAndNewGroupsBothGetHonestIntervals() throws IOException {
    Model model = reloaded(DKM.fit(visits(0, 40, 5), Y, notes));
    Scores known = model.evaluate(visits(0, 40, 10));
    Scores unknown = model.evaluate(visits(100, 400, 1));
    assertThat(known.get("rmse")).isLessThan(0.4);
    assertThat(unknown.get("rmse"))
        .isLessThan(2.4)
        .isCloseTo(model.info().validation().orElseThrow().get("rmse"), withinPercentage(30));
    assertThat(List.of(known.get("coverage90"), unknown.get("coverage90")))
        .allMatch(share -> share > 0.84 && share < 0.97);
    for (int added : new int[] {10, 50}) {
      assertThat(
              DKM.update(model, visits(100, added, 5), notes)
                  .evaluate(visits(100, 10, 10))
                  .get("rmse"))
          .as("%d more groups", added)
          .isLessThan(0.45);
    }
  }

  @Test
  void aKnownGroupTiltsItsClasses() {
    Supplier<Table> sample =
        () ->
            Table.of(
                numbers("user_id", 240, row -> row % 30),
                numbers("x", 240, row -> random.nextGaussian()),
                text("y", 240, row -> row % 2 == 0 ^ random.nextDouble() < 0.1 ? "a" : "b"));
    assertThat(
            DKM.fit(sample.get(), Y.with(Option.STEPS, 30)).evaluate(sample.get()).get("accuracy"))
        .isGreaterThan(0.83);
  }

  @Test
  void aCounterIsLeftOutUnlessItIsAloneOrNamed() {
    Column counter = numbers("sample", 40, row -> 7 + row);
    Table houses = houses(40);
    assertThat(DKM.inspect(houses.with(counter), Y).get("sample")).contains("left out");
    assertThat(
            DKM.inspect(houses.with(counter), Y.with(Option.NUMERIC, List.of("sample")))
                .get("sample"))
        .startsWith("number");
    assertThat(DKM.inspect(Table.of(counter, houses.column("y")), Y).get("sample"))
        .startsWith("number");
  }

  @ParameterizedTest
  @CsvSource({
    "uuuuMMdd,20290115,20300115",
    "uuuu-MM,2029-01,2030-01",
    "MMM uuuu,Jan 2029,Jan 2030",
    "uuuuQQQ,2029Q1,2030Q1",
    "dd/MM/uu,15/01/29,15/01/30"
  })
  void datesAreDatesHoweverTheyAreSpelled(String pattern, String first, String second) {
    Table table =
        Table.of(
            text(
                "due",
                32,
                row ->
                    LocalDate.of(2022, 1, 15)
                        .plusMonths(3L * row)
                        .format(DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH))),
            numbers("y", 32, row -> row + 0.05 * random.nextGaussian()));
    Predictions predictions = DKM.fit(table, GP).predict(Table.of(Column.of("due", first, second)));
    assertThat(new double[] {predictions.estimate(0).mean(), predictions.estimate(1).mean()})
        .containsExactly(new double[] {28, 32}, within(0.5));
  }

  @Test
  void limitsAndSentinelsAmongInputsKeepTheirColumn() throws IOException {
    Table houses = houses(120);
    double[] area = new ColumnText(houses, "area").numbers();
    Model model =
        reloaded(
            DKM.fit(
                houses.replacing(
                    text("area", 120, row -> area[row] < 60 ? "<60" : Double.toString(area[row]))),
                GP));
    Predictions predictions = model.predict(Table.of(Column.of("area", "<60", "150", "-999")));
    assertThat(predictions.estimate(0).mean()).isCloseTo(200, within(10.0));
    assertThat(predictions.estimate(1).mean()).isCloseTo(400, within(10.0));
    assertThat(predictions.flags(2)).containsExactly("gap:area");
    assertThat(
            DKM.update(model, houses(5), notes)
                .predict(Table.of(Column.of("area", "<60")))
                .estimate(0)
                .mean())
        .isCloseTo(200, within(10.0));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 40})
  void aWordAmongMeasurementsIsAGap(int every) throws IOException {
    Table houses = houses(120);
    Model model =
        reloaded(
            DKM.fit(
                houses.replacing(
                    text(
                        "area",
                        120,
                        row ->
                            row % every == 0 ? "not measured" : houses.column("area").text(row))),
                GP));
    Predictions predictions = model.predict(Table.of(Column.of("area", "150", "not measured")));
    assertThat(predictions.estimate(0).mean()).isCloseTo(400, within(40.0));
    assertThat(predictions.flags(1)).containsExactly("gap:area");
  }

  @Test
  void aThresholdIsSharpAndRowsFarOutTipNothing() {
    Function<Integer, Table> steps =
        rows ->
            Samples.table(
                Samples.inputs(rows, 4, rows),
                x ->
                    (x[0] > 0.3 && x[1] < 0.5 ? 3 : 0)
                        + (x[2] > -1 ? 1 : 0)
                        + 0.05 * random.nextGaussian());
    Model model = DKM.fit(steps.apply(400), Y);
    assertThat(model.info().parts())
        .anyMatch(part -> part.model().equals("boosting") && part.share() > 0.5);
    assertThat(model.evaluate(steps.apply(500)).get("mae")).isLessThan(0.15);
    assertThat(model.predict(new double[] {50, 0, 0, 0}).estimate(0).mean())
        .isCloseTo(4, within(0.5));
  }

  @Test
  void aTargetThatIsOnlyABoundIsNoError() {
    Table houses = houses(60);
    double[] y = new ColumnText(houses, "y").numbers();
    Table table =
        houses
            .replacing(numbers("y", 60, row -> row % 6 == 0 ? 100 : y[row]))
            .with(numbers("cut", 60, row -> row % 6 == 0 ? 1 : 0));
    assertThat(
            DKM.fit(
                    table,
                    GP.with(Option.LIKELIHOOD, Spec.of("censored-gaussian"))
                        .with(Option.CENSORED_COLUMN, "cut")
                        .with(Option.STEPS, 200))
                .evaluate(table)
                .get("rmse"))
        .isLessThan(25);
  }

  @Test
  void aConstantThatVariesIsFlaggedAndThenLearnedOrRefused() throws IOException {
    Table first = houses(40).with(numbers("heat", 40, row -> 20));
    Table more = houses(20).with(numbers("heat", 20, row -> 20.5 + row));
    Model model = reloaded(DKM.fit(first, GP));
    assertThat(model.predict(more).flags(0)).contains("outside:heat");
    assertThat(model.predict(first).flags(0)).isEmpty();
    assertThat(DKM.update(model, more, notes).info().inputs()).contains("heat");
    Samples.assertRefused(
        () -> DKM.update(DKM.fit(first, Samples.QUICK.with(Y)), more, notes),
        "'heat' was constant");
  }

  @Test
  void updatingLosesNoRowThatWasHeldOut() {
    Model model = DKM.fit(houses(60), GP.with(Option.VALIDATION, "0.25"));
    Samples.assertRefused(
        () -> DKM.update(model, houses(10), notes), "lacks 15 of its training rows");
  }

  @ParameterizedTest
  @CsvSource({"rw-------,rw-------", "rw-r-----,rw-r-----"})
  @DisabledOnOs(OS.WINDOWS)
  void whatHoldsTheRowsIsNoMoreReadableThanTheirFile(String data, String most) throws IOException {
    Path file =
        Files.write(
            folder.resolve("t.csv"),
            IntStream.range(0, 30).mapToObj(row -> row / 2.0 + "," + Math.sin(row / 4.0)).toList());
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(data));
    DKM.fit(
            Table.of(DKM.read(file).select(IntStream.range(0, 25).toArray()).table().columns()),
            GP.with(Option.TARGET, List.of("2"))
                .with(Option.CHECKPOINT, folder.resolve("run").toString()))
        .save(folder.resolve("m"));
    DKM.update(DKM.load(folder.resolve("m")), Table.of(Column.of("1", 3), Column.of("2", 1)), notes)
        .save(folder.resolve("later"));
    for (String name : List.of("m", "later", "run/model-0-0.ckpt")) {
      assertThat(Files.getPosixFilePermissions(folder.resolve(name)))
          .as(name)
          .isSubsetOf(PosixFilePermissions.fromString(most));
    }
  }

  @Test
  void balanceMovesTheLabelsAndLeavesTheProbabilities() throws IOException {
    Table table =
        Table.of(
            numbers("x", 200, row -> (row % 8 == 0 ? 1.5 : 0) + random.nextGaussian()),
            text("y", 200, row -> row % 8 == 0 ? "rare" : "usual"));
    Model plain = DKM.fit(table, Samples.QUICK.with(Y));
    Model balanced = reloaded(DKM.fit(table, Samples.QUICK.with(Y).with(Option.BALANCE, true)));
    assertThat(Samples.answers(balanced, table)).isEqualTo(Samples.answers(plain, table));
    assertThat(balanced.evaluate(table).classes().get("rare").recall())
        .isGreaterThan(plain.evaluate(table).classes().get("rare").recall() + 0.2);
  }

  @Test
  void aWeightOfTwoScoresAsTwoRows() {
    Table table = houses(30);
    Model model =
        DKM.fit(table.with(numbers("w", 30, row -> 1)), GP.with(Option.WEIGHT_COLUMN, "w"));
    Scores twice =
        model.evaluate(table.select(IntStream.range(0, 40).map(row -> row % 30).toArray()));
    model
        .evaluate(table.with(numbers("w", 30, row -> row < 10 ? 2 : 1)))
        .metrics()
        .forEach(
            (name, value) -> assertThat(value).as(name).isCloseTo(twice.get(name), within(1e-9)));
  }

  @Test
  void numbersAreNoCategories() {
    Model model =
        DKM.fit(houses(30).with(text("roof", 30, row -> row % 2 == 0 ? "flat" : "steep")), GP);
    Samples.assertRefused(() -> model.predict(new double[] {100, 1}), "'roof' takes categories");
  }

  private Table houses(int rows) {
    double[] area = random.doubles(rows, 40, 200).toArray();
    return Table.of(
        Column.of("area", area),
        numbers("y", rows, row -> 100 + 2 * area[row] + 10 * random.nextGaussian()));
  }

  private static Table spoiled(Table table) {
    double[] y = new ColumnText(table, "y").numbers();
    y[7] *= 1000;
    return table.replacing(Column.of("y", y));
  }

  /** Each patient's weight and own effect follow from the id. */
  private Table visits(int first, int patients, int each) {
    int rows = patients * each;
    BiFunction<String, Integer, Double> own =
        (what, row) -> KeyedRandom.of(first + row / each, what).nextGaussian();
    double[] dose = random.doubles(rows).toArray();
    return Table.of(
        text("patient", rows, row -> "p" + (first + row / each)),
        numbers("weight", rows, row -> own.apply("weight", row)),
        Column.of("dose", dose),
        numbers(
            "y",
            rows,
            row ->
                own.apply("weight", row)
                    + 2 * dose[row]
                    + 2 * own.apply("effect", row)
                    + 0.3 * random.nextGaussian()));
  }

  private static Model reloaded(Model model) throws IOException {
    return DKM.load(new ByteArrayInputStream(Samples.bytes(model)));
  }

  private static Column numbers(String name, int rows, IntToDoubleFunction value) {
    return Column.of(name, IntStream.range(0, rows).mapToDouble(value).toArray());
  }

  private static Column text(String name, int rows, IntFunction<String> cell) {
    return Column.of(name, IntStream.range(0, rows).mapToObj(cell).toArray(String[]::new));
  }

  @Test
  void trainingRowsAreKnownInAnotherOrderAndAfterAnUpdate() {
    Table table = Samples.wave(300, 1);
    Table shuffled = table.select(KeyedRandom.of(1, "order").permutation(300));
    Model model = DKM.fit(table, GP.with(Option.MODEL, "full-rank"));
    assertThat(DKM.isTrainingData(model, shuffled)).isTrue();
    assertThat(DKM.isTrainingData(DKM.update(model, Samples.wave(200, 2), notes), table)).isTrue();
    assertThat(DKM.isTrainingData(model, Samples.wave(300, 3))).isFalse();
  }

  @Test
  void freshRowsThatRepeatTheTrainingValuesAreNotTrainingRows() {
    Model model = DKM.fit(ratings(400, 1), GP.with(Option.MODEL, "full-rank"));
    Table shuffled = ratings(400, 1).select(KeyedRandom.of(1, "order").permutation(400));
    assertThat(DKM.isTrainingData(model, shuffled)).isTrue();
    assertThat(DKM.isTrainingData(model, ratings(100, 2))).isFalse();
    assertThat(DKM.isTrainingData(model, ratings(400, 3))).isFalse();
  }

  /** Rows of which only fifteen differ. */
  private static Table ratings(int rows, int seed) {
    int[] doses = new Random(seed).ints(rows, 0, 5).toArray();
    Random noise = new Random(-seed);
    return Table.of(
        numbers("x", rows, row -> doses[row]),
        numbers("y", rows, row -> 1.5 * doses[row] + noise.nextInt(3)));
  }
}
