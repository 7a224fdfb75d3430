package dev.dkm.examples.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Explanation;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KmersTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options KMERS =
      Options.target("y").with(Option.KERNEL, Spec.parse("kmers[dna](k=4)")).with(Option.STEPS, 20);

  @Test
  void itIsTheCosineOfTheCountsPlusThatOfThePlaces() {
    Table data = sequences(20, 1, false);
    Model model =
        DKM.fit(
            data,
            KMERS.with(Option.KERNEL, Spec.parse("kmers(k=2,inPlace=0.5!)")).with(Option.FOLDS, 1));
    Matrix k =
        model.gram(
            Table.of(Column.of("dna", "AAAC", "ACAA", "G")), Options.DEFAULTS, Listener.SILENT);
    // AA twice and AC; AC, CA and AA.They match in no place.
    assertThat(k.get(0, 1) / k.get(0, 0)).isCloseTo(3 / Math.sqrt(5 * 3) / 1.5, within(1e-12));
    assertThat(k.row(2)).containsOnly(0);
  }

  @Test
  void aMotifIsFoundInStringsOfAnyLengthAndSurvivesACheckpointAndTheFile(@TempDir Path folder)
      throws IOException {
    Table data = sequences(300, 1, true);
    assertThatThrownBy(
            () ->
                DKM.fit(data, KMERS.with(Option.CHECKPOINT, folder.toString()), Samples.stopAt(30)))
        .isInstanceOf(CancellationException.class);
    Model model =
        DKM.load(
            new ByteArrayInputStream(Samples.bytes(DKM.resume(folder, data, Listener.SILENT))));
    assertThat(Samples.bytes(model)).isEqualTo(Samples.bytes(DKM.fit(data, KMERS)));
    assertThat(model.evaluate(sequences(300, 2, true)).get("accuracy")).isGreaterThan(0.95);
    assertThat(model.hyperparameters(0)).containsKey("kmers[dna].inPlace");
  }

  @Test
  void aModelOfStringsExplainsDrawsSuggestsAndTakesInRows() {
    Model model = DKM.fit(sequences(220, 1, false), KMERS.with(Option.MODEL, "full-rank"));
    Table more = sequences(30, 2, false);
    Predictions before = model.predict(more);
    assertThat(Math.sqrt(model.predictJoint(more).covariances().get(0).get(3, 3)))
        .isCloseTo(before.estimate(3).modelSd(), within(1e-9));
    Explanation why = model.explain(more.select(0)).get(0);
    assertThat(why.baselines().get(0, 0) + why.effects().get(0, 0))
        .isCloseTo(before.estimate(0).mean(), within(1e-9));
    assertThat(
            model
                .suggest(more, Options.DEFAULTS.with(Option.MAXIMISE, true).with(Option.COUNT, 3))
                .rows()
                .rows())
        .isEqualTo(3);
    assertThat(DKM.update(model, more, Listener.SILENT).evaluate(more).get("rmse"))
        .isLessThan(0.8 * model.evaluate(more).get("rmse"));
  }

  /** Every second one holds GATTACA somewhere. */
  private static Table sequences(int rows, long seed, boolean classes) {
    Random random = new Random(seed);
    IntFunction<String> letters =
        count ->
            random
                .ints(count, 0, 4)
                .mapToObj(at -> "ACGT".substring(at, at + 1))
                .collect(Collectors.joining());
    return Table.of(
        Column.of(
            "dna",
            IntStream.range(0, rows)
                .mapToObj(
                    row ->
                        letters.apply(3 + random.nextInt(10))
                            + (row % 2 == 0 ? "GATTACA" : letters.apply(7))
                            + letters.apply(random.nextInt(10)))
                .toArray(String[]::new)),
        Column.of(
            "y",
            IntStream.range(0, rows)
                .mapToDouble(row -> row % 2 + (classes ? 0 : 0.01 * random.nextGaussian()))
                .toArray()));
  }
}
