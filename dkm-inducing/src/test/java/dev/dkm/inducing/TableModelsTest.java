package dev.dkm.inducing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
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
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each model and likelihood learns, through the public API. */
class TableModelsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Options SMALL =
      Samples.QUICK.with(Option.STEPS, 150).with(Option.INDUCING, 20);

  @ParameterizedTest
  @CsvSource({
    "gp,false",
    "gp,true",
    "deep-kernel,false",
    "deep-kernel,true",
    "exact,false",
    "sparse,true"
  })
  void regressesAndClassifies(String name, boolean inducing) {
    Options options = (inducing ? SMALL : SMALL.without(Option.INDUCING)).with(Option.MODEL, name);
    Table two = Samples.wave(80, 1);
    two =
        two.with(
            Column.of(
                "twice",
                IntStream.range(0, 80)
                    .mapToDouble(two.column("x2").numbers().orElseThrow())
                    .map(x -> 100 + 2 * x)
                    .toArray()));
    Model model = DKM.fit(two, options.with(Option.TARGET, List.of("y", "twice")));
    Predictions predictions = model.predict(new double[] {0.5, 1, 0});
    assertThat(predictions.estimate(0, 0).mean()).isCloseTo(Math.sin(1) + 0.5, within(0.25));
    assertThat(predictions.estimate(0, 1).mean()).isCloseTo(102, within(0.25));
    assertThat(model.predict(new double[] {9, 9, 0}).estimate(0).modelSd())
        .isGreaterThan(predictions.estimate(0).modelSd());
    for (int classes = 2; classes <= 3; classes++) {
      assertThat(
              DKM.fit(Samples.sectors(80, classes, 1), options)
                  .evaluate(Samples.sectors(300, classes, 2))
                  .get("accuracy"))
          .isGreaterThan(0.88);
    }
  }

  @Test
  void ensemblesAreCalibratedAndFindTheColumnsThatMatter() {
    Samples.Notes notes = new Samples.Notes();
    Model model =
        DKM.fit(Samples.wave(200, 1), SMALL.without(Option.FOLDS).without(Option.MODEL), notes);
    assertThat(model.evaluate(Samples.wave(2000, 2)).get("coverage90")).isBetween(0.86, 0.95);
    assertThat(model.info().parts())
        .extracting(ModelInfo.Part::model)
        .containsExactly("sparse", "gp");
    assertThat(model.info().parts()).noneMatch(ModelInfo.Part::holdsRows);
    assertThat(model.info().relevance().keySet()).containsExactly("x1", "x2", "x3");
    assertThat(notes.text()).contains("a blend, weighted on held-out rows, of sparse, gp.");
    Estimate estimate = model.predict(new double[] {0, 0, 0}).estimate(0);
    assertThat(estimate.cdf(estimate.quantile(0.05))).isCloseTo(0.05, within(1e-9));
  }

  @Test
  void studentTShrugsOffOutliers() {
    Random random = new Random(7);
    Table data =
        Samples.table(
            Samples.inputs(150, 1, 1),
            x -> x[0] + (random.nextInt(10) == 0 ? 8 : 0.05 * random.nextGaussian()));
    ToDoubleFunction<String> atZero =
        id ->
            DKM.fit(
                    data,
                    SMALL
                        .with(Option.STEPS, 400)
                        .with(Option.LAYERS, 0)
                        .with(Option.LIKELIHOOD, Spec.of(id)))
                .predict(new double[] {0})
                .estimate(0)
                .mean();
    assertThat(atZero.applyAsDouble("student-t")).isCloseTo(0, within(0.1));
    assertThat(atZero.applyAsDouble("gaussian")).isGreaterThan(0.3);
  }

  @Test
  void poissonPredictsCounts() {
    Random random = new Random(7);
    Table data =
        Samples.table(
            Samples.inputs(1500, 1, 1),
            x -> random.doubles(1000).filter(u -> u < Math.exp(1.5 + x[0] / 2) / 1000).count());
    Estimate estimate =
        DKM.fit(data, SMALL.with(Option.LIKELIHOOD, Spec.of("poisson")))
            .predict(new double[] {1})
            .estimate(0);
    assertThat(estimate.mean()).isCloseTo(Math.exp(2), within(0.7));
    double upper = estimate.quantile(0.95);
    assertThat(upper % 1).isZero();
    assertThat(0.95).isBetween(estimate.cdf(upper - 1), estimate.cdf(upper));
  }

  @Test
  void aLogTargetIsPredictedInItsOwnUnits() {
    Random random = new Random(7);
    Table data =
        Samples.table(
            Samples.inputs(300, 1, 1), x -> Math.exp(3 + x[0] + 0.3 * random.nextGaussian()));
    Estimate estimate =
        DKM.fit(data, SMALL.with(Option.LOG_TARGET, true)).predict(new double[] {0}).estimate(0);
    assertThat(estimate.mean()).isCloseTo(Math.exp(3.045), withinPercentage(8));
    assertThat(estimate.sd()).isCloseTo(0.307 * Math.exp(3.045), withinPercentage(15));
    assertThat(
            IntStream.range(0, 4000)
                .mapToDouble(i -> Math.exp(estimate.logDensity((i + 0.5) / 20)) / 20)
                .sum())
        .isCloseTo(1, within(1e-6));
    Samples.assertRefused(
        () -> DKM.fit(Samples.wave(20, 1), SMALL.with(Option.LOG_TARGET, true)),
        "column 'y'",
        "positive");
  }

  @ParameterizedTest
  @CsvSource({"gp,200", "sparse,200", "sparse,50"})
  void knownNoiseDiscountsPoorMeasurements(String name, int batch) {
    Random random = new Random(7);
    double[] sd = IntStream.range(0, 200).mapToDouble(i -> i % 2 == 0 ? 0.02 : 3).toArray();
    double[][] x = Samples.inputs(200, 1, 1);
    Table data =
        Table.of(
                x,
                IntStream.range(0, 200)
                    .mapToDouble(i -> x[i][0] + sd[i] * random.nextGaussian())
                    .toArray())
            .with(Column.of("sd", sd));
    Options options =
        (name.equals("gp") ? SMALL.without(Option.INDUCING) : SMALL)
            .with(Option.MODEL, name)
            .with(Option.BATCH, batch);
    Model model =
        DKM.fit(data, options.with(Option.TARGET, List.of("y")).with(Option.NOISE_COLUMN, "sd"));
    Predictions predictions =
        model.predict(Table.of(Column.of("x1", 0.5, 0.5), Column.of("sd", 0, 3)));
    assertThat(predictions.estimate(0).mean()).isCloseTo(0.5, within(0.05));
    assertThat(predictions.estimate(1).sd()).isCloseTo(3, within(0.1));
  }
}
