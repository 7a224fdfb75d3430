package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Model;
import dev.dkm.api.NumericalException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigLoss;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that break kernel methods. */
class NumericsTest {
  private static final Dkm DKM = Dkm.create();
  private static final Workbench BENCH = new Workbench();

  @ParameterizedTest
  @ValueSource(strings = {"gp", "exact", "sparse"})
  void aNoiselessLinearTargetFitsWithPositiveVariance(String name) {
    Table data = Samples.table(Samples.inputs(60, 2, 1), x -> 2 * x[0] - x[1]);
    Model model = DKM.fit(data, Options.DEFAULTS.with(Option.MODEL, name).with(Option.FOLDS, 1));
    assertThat(model.evaluate(data).get("rmse")).isLessThan(0.01);
    assertThat(Samples.answers(model, data))
        .allMatch(answer -> answer.get(1) > 0 && answer.get(2) >= 0);
  }

  @ParameterizedTest
  @MethodSource("dev.dkm.tests.GradientTest#kernels")
  void singularPointsGiveFiniteValuesAndGradients(String id) {
    Spec kernel = Spec.of("kernel").with("kernel", id);
    Matrix x =
        Matrix.of(new double[][] {{40, 1}, {40.0000001, 1}, {1, 2}, {3, 6}, {-1, -2}, {0, 0}});
    RigLoss table =
        new Rig(
                BENCH,
                RigModel.of(
                    Rig.INPUT,
                    List.of(kernel, Spec.of("gram"), Spec.of("kernel")),
                    "gaussian",
                    Shape.row(2),
                    1),
                x,
                Rig.random(6, 1, 1),
                Map.of())
            .loss(12);
    assertThat(table.evaluate(table.point())).as(table.failure()).isFinite();
    List<Spec> layers =
        List.of(
            kernel,
            Samples.spec("conv(inducing=4)"),
            Spec.of("gram"),
            Spec.of("normalise"),
            Rig.POOL,
            Spec.of("kernel"));
    RigModel images =
        new RigModel(
            Samples.spec("patch-input(inducing=4,standardise=false)"),
            layers,
            Spec.of("softmax"),
            Shape.image(4, 4, 1),
            2,
            false,
            1,
            List.of(),
            true);
    RigLoss black =
        new Rig(
                BENCH,
                images,
                Matrix.filled(2, 16, 0),
                Matrix.of(2, 2, (i, j) -> i == j ? 1 : 0),
                Map.of())
            .loss(4);
    assertThat(black.evaluate(black.point())).as(black.failure()).isFinite();
  }

  @Test
  void degenerateTargetsAreWarnedOfOrRefused() {
    double[][] x = Samples.inputs(20, 2, 1);
    Samples.Notes notes = new Samples.Notes();
    assertThat(
            DKM.fit(Samples.table(x, row -> 4.5), Samples.QUICK.with(Option.FOLDS, 3), notes)
                .predict(new double[] {7, 7})
                .estimate(0)
                .mean())
        .isEqualTo(4.5);
    assertThat(notes.text()).contains("Warning: The target 'y' is the same in every row");
    Samples.assertRefused(() -> DKM.fit(Samples.wave(1, 1), Samples.QUICK), "at least 2");
    Function<IntFunction<String>, Table> labelled =
        label ->
            Table.of(x)
                .with(
                    Column.of("y", IntStream.range(0, 20).mapToObj(label).toArray(String[]::new)));
    Samples.assertRefused(
        () -> DKM.fit(labelled.apply(i -> "a"), Samples.QUICK), "at least two classes");
    Model rare =
        DKM.fit(
            labelled.apply(i -> i == 0 ? "rare" : x[i][0] > 0 ? "a" : "b"),
            Samples.QUICK.with(Option.FOLDS, 5),
            notes);
    assertThat(rare.info().classes()).containsExactly("a", "b", "rare");
    assertThat(notes.text()).contains("Warning: Only one row has the class 'rare'");
  }

  @Test
  void aConstantColumnIsDroppedAndATinyOneIsUsed() {
    double[][] x =
        Stream.of(Samples.inputs(60, 1, 1))
            .map(row -> new double[] {0.1, 1e-15 * row[0]})
            .toArray(double[][]::new);
    Table data = Samples.table(x, row -> row[1] * 1e15);
    Samples.Notes notes = new Samples.Notes();
    Model model = DKM.fit(data, Samples.QUICK, notes);
    assertThat(notes.text()).contains("Column 'x1' is left out: it is constant");
    assertThat(model.evaluate(data).get("rmse")).isLessThan(0.1);
  }

  @Test
  void aKernelThatGivesNanStopsWithTheLayerAndStep() {
    Dkm dkm =
        Dkm.builder()
            .plugin(
                Samples.plugin(
                    offers ->
                        offers.add(
                            Kernel.class,
                            "nan",
                            "",
                            settings -> (gram, parameters) -> gram.xy().log())))
            .build();
    assertThatThrownBy(
            () -> dkm.fit(Samples.wave(30, 1), Samples.QUICK.with(Option.KERNEL, Spec.of("nan"))))
        .isInstanceOf(NumericalException.class)
        .hasMessageContainingAll("step 1", "layer 2 (gram)", "NaN");
  }

  @Test
  void aDivergingRateBacksOff() {
    Samples.Notes notes = new Samples.Notes();
    Table data = Samples.wave(60, 1);
    Model model =
        DKM.fit(data, Samples.QUICK.with(Option.RATE, 1000.0).with(Option.STEPS, 200), notes);
    assertThat(notes.text()).contains("going back to the last good state");
    assertThat(model.evaluate(data).get("logLikelihood")).isFinite();
  }

  @Test
  void aLastStepThatDivergesIsUndone() {
    Table data = Samples.wave(60, 1);
    assertThat(
            DKM.fit(data, Samples.QUICK.with(Option.RATE, 1e5).with(Option.STEPS, 1))
                .evaluate(data)
                .get("rmse"))
        .isLessThan(1);
  }

  @Test
  @Timeout(20)
  void modelsTooLargeForMemoryAreRefusedAtOnce() {
    Table data = Samples.wave(50_000, 1);
    Samples.assertRefused(
        () -> DKM.fit(data, Samples.QUICK.with(Option.MODEL, "exact")),
        "50000 rows",
        "GB",
        "--model sparse",
        "--limit");
    Samples.assertRefused(
        () -> DKM.fit(data, Samples.QUICK.with(Option.INDUCING, 50_000)),
        "50000 inducing points",
        "GB",
        "--inducing");
    Samples.assertRefused(
        () ->
            DKM.fit(
                Digits.first(64),
                Options.DEFAULTS.with(Option.PRESET, "resnet20").with(Option.SCALE, 24)),
        "GB",
        "--scale");
  }
}
