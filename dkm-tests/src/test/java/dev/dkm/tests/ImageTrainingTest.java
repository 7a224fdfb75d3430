package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.conv.ConvPlugin;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.data.DemoData;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What people do with their own pictures, through the public API. */
class ImageTrainingTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options SHORT =
      Options.DEFAULTS.with(ConvPlugin.REFIT, false).with(Option.STEPS, 40).with(Option.BATCH, 32);
  private static final Dataset TEST =
      DemoData.digits().select(IntStream.range(1400, 1797).toArray());

  @TempDir Path folder;

  private final Samples.Notes notes = new Samples.Notes();

  @Test
  void theDefaultIsPooledLearnsAndIsCalibrated() {
    Model model = DKM.fit(Digits.first(600), SHORT.with(Option.STEPS, 80), notes);
    assertThat(model.info().layers())
        .extracting(Spec::id)
        .contains("whitened-patches", "max-pool", "standardise", "gram");
    assertThat(model.info().validation().orElseThrow().rows()).isEqualTo(60);
    assertThat(notes.text()).contains("Holding out 60 rows");
    Scores scores = model.evaluate(TEST, Options.DEFAULTS.with(Option.TOP, 3), notes);
    assertThat(scores.get("accuracy")).isGreaterThan(0.85);
    assertThat(scores.get("topAccuracy")).isGreaterThan(scores.get("accuracy"));
    Predictions predictions = model.predict(TEST);
    int[] eights =
        IntStream.range(0, TEST.rows())
            .filter(row -> predictions.actualLabel(row).orElseThrow().equals("8"))
            .toArray();
    double found = IntStream.of(eights).filter(row -> predictions.label(row).equals("8")).count();
    assertThat(scores.classes().get("8"))
        .isEqualTo(
            new Scores.OfClass(
                eights.length,
                found
                    / IntStream.range(0, TEST.rows())
                        .filter(row -> predictions.label(row).equals("8"))
                        .count(),
                found / eights.length));
  }

  @ParameterizedTest
  @CsvSource({"1,0", "3,1", "8,2"})
  void longerTrainingShiftsImagesFurther(double epochs, int pixels) {
    Images images =
        new Images(
            Shape.image(32, 32, 1),
            IntStream.range(0, 64)
                .mapToObj(
                    i ->
                        new Images.Image(
                            "" + i, "c" + i % 2, Arrays.copyOf(new byte[] {(byte) i}, 1024)))
                .toList());
    assertThat(
            new Workbench()
                .plan(images, Options.DEFAULTS.with(Option.EPOCHS, epochs))
                .plan()
                .orElseThrow()
                .augmentations()
                .get(0)
                .settings())
        .containsEntry("crop", pixels);
  }

  @Test
  void aStackOfOnesOwnKeepsTheCompactSchedule() {
    Workbench bench = new Workbench();
    assertThat(bench.plan(Digits.first(50), Samples.TINY_CONV))
        .isEqualTo(bench.plan(Digits.first(50), Samples.TINY_CONV.with(Option.PRESET, "compact")));
  }

  @Test
  void aTimedRunResumesAndItsFlagsRepeatIt() {
    Dataset data = Digits.first(100);
    Options timed = Options.DEFAULTS.with(Option.TIME_LIMIT, 3.0).with(Option.BATCH, 16);
    Model model = DKM.fit(data, timed, notes);
    Map<String, Object> printed = new HashMap<>();
    Pattern.compile("--([a-z]+) ([\\d,]+)")
        .matcher(notes.text().split("To repeat this run")[1])
        .results()
        .forEach(
            flag ->
                printed.put(
                    flag.group(1),
                    flag.group(2).contains(",")
                        ? List.of(flag.group(2).split(","))
                        : flag.group(2)));
    assertThat(
            Samples.bytes(
                DKM.fit(
                    data,
                    timed.without(Option.TIME_LIMIT).with(Options.of(printed, DKM.options())))))
        .isEqualTo(Samples.bytes(model));

    ResumingTest.interrupt(
        data, timed.with(Option.CHECKPOINT, folder.resolve("run").toString()), 7);
    Model resumed = DKM.resume(folder.resolve("run"), data, Listener.SILENT);
    assertThat(Samples.bytes(DKM.fit(data, recorded(resumed)))).isEqualTo(Samples.bytes(resumed));
    Samples.assertRefused(() -> DKM.fit(data, timed.with(SHORT)), "--time-limit and --steps");
  }

  @Test
  void validationKeepsTheBestStateThroughACheckpoint() throws IOException {
    // The more that training learns of a jump in its own rows, the worse it fits rows without one.
    Table data = Samples.table(Samples.inputs(200, 1, 1), x -> Math.signum(x[0]));
    Path held =
        Files.write(
            folder.resolve("held.csv"),
            Stream.concat(
                    Stream.of("x1,y"),
                    IntStream.range(-20, 20).mapToObj(i -> i / 20.0 + "," + -i / 20.0))
                .toList());
    Options options =
        Samples.QUICK
            .with(Option.TASK, Task.REGRESSION)
            .with(Option.STEPS, 200)
            .with(Option.VALIDATION, held.toString());
    Model model = DKM.fit(data, options, notes);
    double[] seen =
        Pattern.compile("Validation at step \\d+: logLikelihood (\\S+),")
            .matcher(notes.text())
            .results()
            .mapToDouble(match -> Double.parseDouble(match.group(1)))
            .toArray();
    double best = Arrays.stream(seen).max().orElseThrow();
    assertThat(seen).hasSizeGreaterThan(5);
    assertThat(seen[seen.length - 1]).isLessThan(best - 0.01);
    assertThat(model.info().validation().orElseThrow().get("logLikelihood"))
        .isCloseTo(best, withinPercentage(0.05));
    assertThat(model.info().provenance().toString())
        .contains("validationSha256")
        .doesNotContain("held.csv");
    ResumingTest.interrupt(
        data, options.with(Option.CHECKPOINT, folder.resolve("run").toString()), 190);
    assertThat(Samples.bytes(DKM.resume(folder.resolve("run"), data, Listener.SILENT)))
        .isEqualTo(Samples.bytes(model));
  }

  @Test
  void aShareOfEachClassValidates() {
    assertThat(
            DKM.fit(Digits.first(200), SHORT.with(Option.VALIDATION, "0.25"))
                .info()
                .validation()
                .orElseThrow()
                .rows())
        .isEqualTo(50);
    Samples.assertRefused(
        () -> DKM.fit(Digits.first(20), SHORT.with(Option.VALIDATION, "20")),
        "share between 0 and 1");
  }

  @Test
  void trainingStartsFromAModelWithANewOutputForOtherClasses() {
    Path first = folder.resolve("first.dkm");
    Model trained = DKM.fit(Digits.first(600), SHORT);
    trained.save(first);
    Options frozen =
        SHORT.with(Option.INIT, first.toString()).with(Option.STEPS, 1).with(Option.RATE, 1e-9);
    assertThat(DKM.fit(Digits.first(600), frozen).evaluate(TEST).get("accuracy"))
        .isCloseTo(trained.evaluate(TEST).get("accuracy"), within(0.01));

    Images parity =
        relabelled(
                (Images) Digits.first(100),
                label -> Integer.parseInt(label) % 2 == 0 ? "even" : "odd")
            .convert(Shape.image(16, 16, 3));
    Model tuned = DKM.fit(parity, SHORT.with(Option.INIT, first.toString()), notes);
    assertThat(notes.text()).contains("with a new output");
    assertThat(tuned.info().classes()).containsExactly("even", "odd");
    assertThat(tuned.info().layers()).isEqualTo(trained.info().layers());
    assertThat(tuned.parameters(0).get("input/whitener"))
        .isEqualTo(trained.parameters(0).get("input/whitener"));
    assertThat(
            tuned
                .evaluate(
                    relabelled(
                        (Images) TEST, label -> Integer.parseInt(label) % 2 == 0 ? "even" : "odd"))
                .get("accuracy"))
        .isGreaterThan(0.8);
    Samples.assertRefused(() -> DKM.fit(Samples.wave(20, 1), frozen), "takes images");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mirroringIsUsedOnlyWhereItDoesNoHarm(boolean handed) {
    Images data = strokes(handed);
    Model model = DKM.fit(data, SHORT, notes);
    assertThat(recorded(model).get(Option.FLIP)).contains(!handed);
    assertThat(model.evaluate(data).get("accuracy")).isGreaterThan(0.95);
  }

  @Test
  void imagesThatAreSeenOnceAreNotMirrored() {
    assertThat(recorded(DKM.fit(strokes(false), SHORT.with(Option.STEPS, 1))).get(Option.FLIP))
        .contains(false);
  }

  @Test
  void aMirroredPredictionIsTheMeanOfBothViews() {
    Images data = strokes(true);
    Model model = DKM.fit(data, SHORT.with(Option.FLIP, false).with(Option.STEPS, 10));
    byte[] turned = new byte[data.shape().size()];
    for (int i = 0; i < turned.length; i++) {
      turned[i] = data.get(0).pixels()[i / 36 * 36 + (11 - i % 36 / 3) * 3 + i % 3];
    }
    Predictions views =
        model.predict(
            new Images(data.shape(), List.of(data.get(0), new Images.Image("", "", turned))));
    assertThat(
            model.predict(data, Options.DEFAULTS.with(Option.MIRROR, true), notes)
                .probabilities(0)[0])
        .isCloseTo((views.probabilities(0)[0] + views.probabilities(1)[0]) / 2, within(1e-12))
        .isNotEqualTo(views.probabilities(0)[0]);
  }

  /** Far below one grey level of 8 bits, and far beyond white. */
  @ParameterizedTest
  @CsvSource({"0.0157,1e-4", "-40,300"})
  void anyRangeOfValuesKeepsItsContrast(double black, double contrast) throws IOException {
    UnaryOperator<Images> shifted =
        images ->
            new Images(
                images.shape(),
                IntStream.range(0, images.rows())
                    .mapToObj(images::get)
                    .map(
                        image -> {
                          float[] fine = new float[64];
                          for (int i = 0; i < fine.length; i++) {
                            fine[i] = (float) (black + contrast * image.value(i));
                          }
                          return new Images.Image("", image.label(), new byte[64], fine);
                        })
                    .toList());
    Model model =
        DKM.load(
            new ByteArrayInputStream(
                Samples.bytes(DKM.fit(shifted.apply((Images) Digits.first(600)), SHORT))));
    assertThat(model.evaluate(shifted.apply((Images) TEST), notes).get("accuracy"))
        .isGreaterThan(0.8);
    assertThat(notes.text()).doesNotContain("Warning");
  }

  @Test
  void aClassCanBeNamedNaAndATableOfLabelsCanHoldMeasurements() {
    Options once = SHORT.with(Option.STEPS, 1);
    assertThat(
            DKM.fit(
                    relabelled((Images) Digits.first(20), label -> label.equals("1") ? "na" : "cu"),
                    once)
                .info()
                .classes())
        .containsExactly("cu", "na");
    Images digits = (Images) Digits.first(30);
    Table table =
        Table.of(
            Column.of("age", IntStream.range(0, 30).mapToDouble(i -> 20 + 2 * i).toArray()),
            Column.of("code", IntStream.range(0, 30).mapToDouble(i -> 1 + i % 3).toArray()));
    assertThat(DKM.fit(digits.with(table), once.with(Option.TARGET, List.of("age"))).info().task())
        .isEqualTo(Task.REGRESSION);
    assertThat(
            DKM.fit(digits.with(table), once.with(Option.TARGET, List.of("code"))).info().classes())
        .containsExactly("1", "2", "3");
  }

  /**
   * Slanted strokes at random places, whose class is their slant if they are handed, and otherwise
   * their colour.
   */
  private static Images strokes(boolean handed) {
    Random random = new Random(1);
    return new Images(
        Shape.image(12, 12, 3),
        IntStream.range(0, 160)
            .mapToObj(
                i -> {
                  byte[] pixels = new byte[432];
                  for (int at = 0; at < pixels.length; at++) {
                    pixels[at] = (byte) random.nextInt(40);
                  }
                  boolean rising = random.nextBoolean();
                  int colour = random.nextInt(2);
                  int top = random.nextInt(8);
                  int left = random.nextInt(8);
                  for (int k = 0; k < 5; k++) {
                    pixels[((top + k) * 12 + left + (rising ? 4 - k : k)) * 3 + colour] =
                        (byte) 250;
                  }
                  return new Images.Image(
                      "", handed ? "slant " + rising : "colour " + colour, pixels);
                })
            .toList());
  }

  private static Images relabelled(Images images, UnaryOperator<String> label) {
    return new Images(
        images.shape(),
        IntStream.range(0, images.rows())
            .mapToObj(images::get)
            .map(
                image -> new Images.Image(image.name(), label.apply(image.label()), image.pixels()))
            .toList());
  }

  private Options recorded(Model model) {
    try {
      return DKM.readOptions(
          Files.writeString(
              folder.resolve("recorded.json"), model.info().provenance().get("options")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
