package dev.dkm.inducing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.samples.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlendTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options AUTO =
      Options.target("y").with(Option.STEPS, 60).with(Option.FOLDS, 3);

  @Test
  void aRegressionIsCalibratedAndSurvivesItsFile() throws IOException {
    Model model = DKM.fit(Samples.wave(200, 1), AUTO);
    Table test = Samples.wave(2000, 2);
    assertThat(model.info().model()).isEqualTo("auto");
    assertThat(model.info().parts().stream().mapToDouble(ModelInfo.Part::share).sum())
        .isCloseTo(1, within(1e-9));
    assertThat(model.evaluate(test).get("coverage90")).isBetween(0.86, 0.95);
    assertThat(model.evaluate(test).get("rmse")).isLessThan(0.14);
    assertThat(model.info().validation().orElseThrow().get("baselineRmse"))
        .isCloseTo(0.87, within(0.08));
    Model loaded = DKM.load(new ByteArrayInputStream(Samples.bytes(model)));
    assertThat(Samples.answers(loaded, test.select(0, 1, 2)))
        .isEqualTo(Samples.answers(model, test.select(0, 1, 2)));
    assertThat(Samples.bytes(loaded)).isEqualTo(Samples.bytes(model));
  }

  @Test
  void probabilitiesAreCalibrated() {
    Random random = new Random(1);
    Function<Integer, Table> sample =
        n -> {
          double[][] x = Samples.inputs(n, 2, n);
          return Table.of(x)
              .with(
                  Column.of(
                      "y",
                      Stream.of(x)
                          .map(
                              row ->
                                  "class "
                                      + Math.max(
                                          -1,
                                          Math.min(
                                              1, Math.round(row[0] + 0.5 * random.nextGaussian()))))
                          .toArray(String[]::new)));
        };
    assertThat(DKM.fit(sample.apply(600), AUTO).evaluate(sample.apply(5000)).get("ece"))
        .isLessThan(0.04);
  }

  @Test
  void learnedGramMatricesCutTheErrorOnADiagonalStep() {
    ToDoubleFunction<Options> rmse =
        options ->
            DKM.fit(step(300, 1), options.with(Option.FOLDS, 3))
                .evaluate(step(3000, 2))
                .get("rmse");
    assertThat(rmse.applyAsDouble(Options.target("y")))
        .isLessThan(
            0.9
                * rmse.applyAsDouble(
                    Options.target("y")
                        .with(Option.LEARNERS, List.of("full-rank", "boosting"))
                        .with(Option.NU, List.of(Double.POSITIVE_INFINITY))));
  }

  @Test
  void theExactDkmBeatsTheGpOnADiagonalStep() {
    ToDoubleFunction<String> rmse =
        kind ->
            DKM.fit(
                    step(200, 1),
                    Options.target("y").with(Option.MODEL, kind).with(Option.FOLDS, 1))
                .evaluate(step(3000, 2))
                .get("rmse");
    assertThat(rmse.applyAsDouble("exact")).isLessThan(0.9 * rmse.applyAsDouble("gp"));
  }

  @Test
  void weightsAndValidationRowsReachEveryPart() {
    double[][] x = Samples.inputs(200, 3, 1);
    Table data =
        Table.of(
                x,
                IntStream.range(0, 200)
                    .mapToDouble(i -> Math.sin(2 * x[i][0]) + x[i][1] / 2 + 3 * (i % 2))
                    .toArray())
            .with(
                Column.of(
                    "w",
                    IntStream.range(0, 200).mapToDouble(i -> i % 2 == 0 ? 1 : 1e-6).toArray()));
    Model model =
        DKM.fit(
            data,
            AUTO.without(Option.FOLDS)
                .with(Option.WEIGHT_COLUMN, "w")
                .with(Option.VALIDATION, "0.25"));
    assertThat(model.info().validation().orElseThrow().rows()).isEqualTo(50);
    assertThat(model.evaluate(Samples.wave(300, 2)).get("rmse")).isLessThan(0.25);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "gp", "sparse", "exact"})
  void arccosFitsOneColumn(String kind) {
    Model model =
        DKM.fit(
            Samples.table(Samples.inputs(80, 1, 1), x -> Math.sin(2 * x[0])),
            Options.target("y")
                .with(Option.MODEL, kind)
                .with(Option.FOLDS, 1)
                .with(Option.KERNEL, Spec.of("arccos")));
    assertThat(model.predict(new double[] {0.8}).estimate(0).mean()).isCloseTo(1, within(0.05));
  }

  private static Table step(int rows, long seed) {
    Random random = new Random(seed);
    return Samples.table(
        Stream.generate(() -> random.doubles(2, -1, 1).toArray())
            .limit(rows)
            .toArray(double[][]::new),
        x -> (x[0] + x[1] > 0 ? 1 : 0) + 0.05 * random.nextGaussian());
  }
}
