package dev.dkm.strings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Explanation;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.network.probe.Rig;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StringsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options QUICK = Options.target("y").with(Option.STEPS, 25);
  private static final List<String> WORDS =
      List.of(
          "the food was quite our table waiter wine evening soup price room bread very after with lovely dreadful"
              .split(" "));
  private static final Table REVIEWS = reviews(200, 1);
  private static final Model MODEL = DKM.fit(REVIEWS, QUICK);

  private static Table reviews(int rows, long seed) {
    Random random = new Random(seed);
    String[] texts =
        Stream.generate(
                () ->
                    random
                        .ints(8, 0, WORDS.size())
                        .mapToObj(WORDS::get)
                        .collect(Collectors.joining(" ")))
            .limit(rows)
            .toArray(String[]::new);
    double[] x = random.doubles(rows).toArray();
    return Table.of(
        Column.of("review", texts),
        Column.of("x", x),
        Column.of(
            "y",
            IntStream.range(0, rows)
                .mapToDouble(
                    row ->
                        (texts[row].contains("lovely") ? 2 : 0)
                            - (texts[row].contains("dreadful") ? 3 : 0)
                            + 2 * x[row]
                            + 0.2 * random.nextGaussian())
                .toArray()));
  }

  private static Table labelled(
      int rows, IntFunction<String> label, ToDoubleFunction<String> effect) {
    Random random = new Random(0);
    String[] labels = IntStream.range(0, rows).mapToObj(label).toArray(String[]::new);
    return Table.of(
        Column.of("a", labels),
        Column.of("x", random.doubles(rows).toArray()),
        Column.of(
            "y",
            Stream.of(labels)
                .mapToDouble(own -> effect.applyAsDouble(own) + 0.2 * random.nextGaussian())
                .toArray()));
  }

  private static String letters(Random random, String alphabet, int length) {
    return random
        .ints(length, 0, alphabet.length())
        .mapToObj(at -> alphabet.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  @Test
  void textMixesWithNumbersAndItsWordsAreNamed() {
    Table test = reviews(400, 2);
    Scores scores = MODEL.evaluate(test);
    assertThat(scores.get("rmse")).isLessThan(0.4 * scores.baseline().get("rmse"));
    assertThat(scores.get("coverage90")).isBetween(0.82, 0.97);
    assertThat(MODEL.explainPieces(test).get("review").keySet().stream().limit(2))
        .containsExactly("dreadful", "lovely");
    Explanation why =
        MODEL
            .explain(
                Table.of(
                    Column.of("review", "the soup was dreadful after the wine"),
                    Column.of("x", 0.5)))
            .get(0);
    assertThat(why.effects().get(0, 0)).isLessThan(-1.5);
  }

  @Test
  void aTextUnlikeAnyIsFlaggedAndDoubtedAndAnEndlessOneRefused() {
    Predictions all =
        MODEL.predict(
            Table.of(
                Column.of(
                    "review",
                    "our soup was very lovely with the bread",
                    "\u6771\u4eac\u306e\u5929\u6c17",
                    "xqzj kkvz",
                    ""),
                Column.of("x", 0.5, 0.5, 0.5, 0.5)));
    assertThat(IntStream.range(0, 4).mapToObj(all::flags))
        .containsExactly(
            List.of(), List.of("outside:review"), List.of("outside:review"), List.of("gap:review"));
    assertThat(IntStream.range(1, 4).mapToDouble(row -> all.estimate(row).sd()))
        .allMatch(sd -> sd > 1.5 * all.estimate(0).sd());
    Samples.assertRefused(
        () ->
            MODEL.predict(
                Table.of(Column.of("review", "soup ".repeat(50_000)), Column.of("x", 0.5))),
        "Row 1",
        "200,000");
  }

  @Test
  void itResumesSavesUpdatesAndAnswersWhatAnyModelDoes(@TempDir Path folder) throws IOException {
    Table test = reviews(100, 2);
    assertThatThrownBy(
            () ->
                DKM.fit(
                    REVIEWS, QUICK.with(Option.CHECKPOINT, folder.toString()), Samples.stopAt(110)))
        .isInstanceOf(CancellationException.class);
    assertThat(Samples.bytes(DKM.resume(folder, REVIEWS, Listener.SILENT)))
        .isEqualTo(Samples.bytes(MODEL));
    Model updated = DKM.update(MODEL, test, Listener.SILENT);
    Model loaded = DKM.load(new ByteArrayInputStream(Samples.bytes(updated)));
    assertThat(Samples.answers(loaded, reviews(5, 3)))
        .isEqualTo(Samples.answers(updated, reviews(5, 3)));
    assertThat(loaded.evaluate(test).get("rmse"))
        .isLessThan(0.8 * MODEL.evaluate(test).get("rmse"));
    assertThat(
            MODEL
                .suggest(test, Options.DEFAULTS.with(Option.MAXIMISE, true).with(Option.COUNT, 2))
                .rows()
                .table()
                .column("review")
                .text(0))
        .contains("lovely")
        .doesNotContain("dreadful");
    assertThat(MODEL.embed(test, Options.DEFAULTS).rows()).isEqualTo(100);
    assertThat(Rig.isPositiveDefinite(MODEL.gram(test, Options.DEFAULTS, Listener.SILENT)))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({"sparse,ngram[review]+rbf[x]", "auto,ngram[review]*rbf[x]+linear[x]"})
  void aWrittenKernelTakesTextAlsoUnderAGramLayer(String model, String kernel) {
    Scores scores =
        DKM.fit(
                REVIEWS,
                QUICK
                    .with(Option.MODEL, model)
                    .with(Option.FOLDS, 2)
                    .with(Option.STEPS, 60)
                    .with(Option.KERNEL, Spec.parse(kernel)))
            .evaluate(reviews(200, 2));
    assertThat(scores.get("rmse")).isLessThan(0.5 * scores.baseline().get("rmse"));
  }

  @Test
  void idsNamesAndTidyCategoriesAreNoText() {
    Random random = new Random(1);
    Map<String, Table> tables = new LinkedHashMap<>();
    ToDoubleFunction<String> own = label -> Math.sin(label.hashCode());
    IntFunction<String> pair = row -> WORDS.get(row % 18) + " " + WORDS.get(row / 18 % 18);
    tables.put(
        "an id",
        labelled(300, row -> new UUID(random.nextLong(), random.nextLong()).toString(), own));
    tables.put("name or", labelled(300, pair, label -> random.nextGaussian()));
    tables.put(
        "a name", labelled(300, row -> letters(random, "ABCDEFGHIJKLMNOPQRSTUVWXYZ", 10), own));
    tables.put("100 categories", labelled(600, row -> "store " + row % 100, own));
    tables.put("text, with 300", labelled(300, pair, label -> label.contains("o") ? 1 : 0));
    tables.put(
        "text, with 150",
        labelled(600, row -> pair.apply(row % 150), label -> label.startsWith("w") ? 2 : 0));
    tables.put(
        "text, with 200",
        labelled(
            200,
            row -> letters(random, "\u6771\u4eac\u5929\u6c17\u6674\u96e8\u66c7\u96ea", 9),
            own));
    tables.put(
        "sequences, with 200",
        labelled(200, row -> letters(random, "ACDEFGHIKLMNPQRSTVWY", 9), own));
    tables.forEach(
        (expected, table) -> assertThat(DKM.inspect(table, QUICK).get("a")).contains(expected));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMotifIsFoundAnywhereOrInItsPlace(boolean aligned) {
    Random random = new Random(1);
    IntFunction<String> dna =
        row ->
            letters(random, "ACGT", aligned ? 10 : 5 + random.nextInt(15))
                + (aligned ? "" : row % 2 == 0 ? "GATTACAG" : "")
                + letters(random, "ACGT", 10);
    ToDoubleFunction<String> effect =
        own -> (aligned ? own.charAt(4) == 'G' : own.contains("GATTACAG")) ? 3 : 0;
    Scores scores = DKM.fit(labelled(200, dna, effect), QUICK).evaluate(labelled(200, dna, effect));
    assertThat(scores.get("rmse")).isLessThan(0.4 * scores.baseline().get("rmse"));
  }

  @Test
  void twoRowsOfOneTextShareAFold() {
    Table half = reviews(110, 1);
    Random random = new Random(0);
    double[] noise = random.doubles(110).toArray();
    Table twice =
        Table.of(
            half.select(IntStream.range(0, 200).map(row -> row % 110).toArray()).column("review"),
            Column.of(
                "y",
                IntStream.range(0, 200)
                    .mapToDouble(row -> noise[row % 110] + 0.01 * random.nextGaussian())
                    .toArray()));
    Scores held = DKM.fit(twice, QUICK).info().validation().orElseThrow();
    assertThat(held.get("rmse")).isGreaterThan(0.9 * held.get("baselineRmse"));
  }
}
