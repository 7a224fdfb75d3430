package dev.dkm.tables.fullrank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FullRankTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options QUICK =
      Options.target("y")
          .with(Option.MODEL, "full-rank")
          .with(Option.STEPS, 30)
          .with(Option.BATCH, 64)
          .with(Option.FOLDS, 1);

  @Test
  void theSolveIsTheGaussianPosterior() {
    Table data = Samples.wave(40, 1);
    Model model = DKM.fit(data, QUICK);
    Matrix coefficients = model.parameters(0).get("output/coefficients0");
    Matrix rows = model.parameters(0).get(Network.ROWS);
    double[] y =
        IntStream.range(0, 40).mapToDouble(data.column("y").numbers().orElseThrow()).toArray();
    Scaling scaling = Scaling.of(y);
    Predictions predictions = model.predict(data);
    // K a + noise a = y, so each row's residual is the noise times its coefficient.
    Estimate first = predictions.estimate(0);
    double noise =
        (Math.pow(first.sd(), 2) - Math.pow(first.modelSd(), 2)) / Math.pow(scaling.sd(), 2);
    double[] residuals =
        IntStream.range(0, 40)
            .mapToDouble(i -> (y[i] - predictions.estimate(i).mean()) / scaling.sd())
            .sorted()
            .toArray();
    assertThat(rows.rows()).isEqualTo(40);
    assertThat(residuals)
        .containsExactly(
            Arrays.stream(coefficients.toArray()).map(a -> a * noise).sorted().toArray(),
            within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void classesAreLearnedAndSurviveTheFile(int classes) throws IOException {
    Model model = DKM.fit(Samples.sectors(600, classes, 1), QUICK);
    Table test = Samples.sectors(300, classes, 2);
    assertThat(model.evaluate(test).get("accuracy")).isGreaterThan(0.95);
    assertThat(Samples.answers(DKM.load(new ByteArrayInputStream(Samples.bytes(model))), test))
        .isEqualTo(Samples.answers(model, test));
  }

  @Test
  void manyRowsAreSplitIntoRegionsThatPredictAsWell() throws IOException {
    Model model = DKM.fit(Samples.wave(6100, 1), QUICK);
    Table test = Samples.wave(500, 2);
    assertThat(Regions.areIn(model.parameters(0))).isTrue();
    assertThat(model.evaluate(test).get("rmse")).isLessThan(0.11);
    List<List<Double>> answers =
        Samples.answers(DKM.load(new ByteArrayInputStream(Samples.bytes(model))), test);
    assertThat(answers).isEqualTo(Samples.answers(model, test));
    assertThat(Samples.answers(model, test.select(7))).containsExactly(answers.get(7));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "batch=9|gaussian",
        "batch=9|softmax",
        "batch=9,kernel=matern32|gaussian",
        "batch=9,written=expression(of=rbf*periodic,nugget=0.01)|softmax"
      })
  void gradientsAgreeWithDifferences(String settings, String likelihood) {
    RigModel model =
        RigModel.of(
            Spec.parse("full-rank-input(" + settings + ")"),
            List.of(),
            likelihood,
            Shape.row(3),
            2);
    assertThat(
            new Rig(
                    new Workbench(),
                    model,
                    new BatchEvidence(),
                    Rig.random(7, 3, 1),
                    Matrix.of(7, 2, (i, j) -> (i + j) % 2))
                .shaken(2)
                .loss(21)
                .gradientFault(25))
        .isEmpty();
  }

  @Test
  void aPrecomputedKernelOfClassesIsSolvedOnAllRows() {
    int n = 300;
    double[][] x = Samples.inputs(n + 200, 2, 1);
    IntFunction<Column> entries =
        j ->
            Column.of(
                "k" + j,
                Stream.of(x)
                    .mapToDouble(
                        row ->
                            Math.exp(
                                -2
                                    * (Math.pow(row[0] - x[j][0], 2)
                                        + Math.pow(row[1] - x[j][1], 2))))
                    .toArray());
    Column y =
        Column.of(
            "y",
            Stream.of(x).map(row -> row[0] * row[1] > 0 ? "same" : "other").toArray(String[]::new));
    Table gram = Table.of(IntStream.range(0, n).mapToObj(entries).toList());
    Model model =
        DKM.fit(
            gram.with(y).select(IntStream.range(0, n).toArray()),
            Options.target("y").with(Option.PRECOMPUTED, true).with(Option.STEPS, 15));
    assertThat(model.info().parts().get(0).model()).isEqualTo("full-rank");
    assertThat(model.parameters(0).get(Network.ROWS).rows()).isEqualTo(n);
    assertThat(
            model
                .evaluate(
                    gram.with(Column.of("own", Matrix.filled(1, x.length, 1).toArray()))
                        .with(y)
                        .select(IntStream.range(n, x.length).toArray()))
                .get("accuracy"))
        .isGreaterThan(0.93);
  }

  @Test
  void underAnotherLikelihoodItJoinsAsAGaussianPart() {
    Model model =
        DKM.fit(
            Samples.wave(120, 1),
            Options.target("y")
                .with(Option.LIKELIHOOD, Spec.of("student-t"))
                .with(Option.STEPS, 30));
    assertThat(model.info().parts()).extracting(ModelInfo.Part::model).contains("full-rank");
    assertThat(model.info().likelihood().id()).isEqualTo("student-t");
    assertThat(model.evaluate(Samples.wave(300, 2)).get("coverage90")).isBetween(0.84, 0.97);
  }

  @Test
  void optionsThatItCannotHonourAreRefused() {
    Samples.assertRefused(
        () -> DKM.fit(Samples.wave(20, 1), QUICK.with(Option.LAYERS, 2)),
        "--layers",
        "--model sparse");
    Samples.assertRefused(
        () -> DKM.fit(Samples.wave(20, 1), QUICK.with(Option.LIKELIHOOD, Spec.of("student-t"))),
        "not student-t");
  }
}
