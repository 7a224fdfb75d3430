package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties that hold for any data and any stack, on seeded random cases. */
class PropertiesTest {
  private static final Dkm DKM = Dkm.create();
  private static final Workbench BENCH = new Workbench();

  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void gramBlocksStayPositiveSemidefinite(int seed) {
    Random random = new Random(seed);
    List<String> kernels = GradientTest.kernels().toList();
    List<Spec> layers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Spec kernel =
          Spec.of("kernel")
              .with("kernel", kernels.get(random.nextInt(kernels.size())))
              .with("nugget", 0.01);
      Spec conv =
          Spec.of("conv")
              .with("inducing", 2 + random.nextInt(3))
              .with("stride", 1 + random.nextInt(2));
      List<Spec> choices =
          List.of(
              conv,
              Spec.of("gram"),
              Samples.spec("gram(stochastic=true)"),
              Samples.spec("gram(standardise=true)"),
              Spec.of("skip").with("branch", List.of(kernel, Spec.of("gram"))),
              Spec.of("nystrom-pool"),
              Spec.of("max-pool"),
              Spec.of("standardise"),
              Rig.POOL);
      layers.addAll(
          List.of(
              kernel,
              choices.get(random.nextInt(choices.size())),
              Spec.of("normalise"),
              Rig.PROBE));
    }
    layers.add(Rig.POOL);
    Rig rig =
        new Rig(
                BENCH,
                RigModel.of(
                    Samples.spec("patch-input(inducing=4)"),
                    layers,
                    "gaussian",
                    Shape.image(4, 5, 2),
                    1),
                Rig.random(5, 40, seed),
                Rig.random(5, 1, 1),
                Map.of())
            .shaken(seed);
    for (Rig.Probe probe : rig.probes()) {
      // [[ii, it], [ti, t]] is semidefinite exactly if ii is and each Schur complement is not
      // negative.
      Expr z =
          Matrices.product(
              Expr.of(probe.ti()),
              Matrices.transpose(Matrices.invertLower(Matrices.cholesky(Expr.of(probe.ii())))));
      assertThat(
              DoubleStream.of(
                  Rig.constant(Expr.of(probe.t()).minus(Sums.squaresPerRow(z))).toArray()))
          .as("%s", layers)
          .allMatch(rest -> rest > -1e-9);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"regression", "classes", "images"})
  void aPredictionDependsOnItsRowAloneAndSurvivesSaving(String kind, @TempDir Path folder) {
    Dataset data =
        switch (kind) {
          case "regression" -> Samples.wave(1000, 1);
          case "classes" -> Samples.sectors(1000, 3, 1);
          default -> Digits.first(1000);
        };
    Model model =
        DKM.fit(
            data,
            (kind.equals("images") ? Samples.TINY_CONV : Samples.QUICK).with(Option.FOLDS, 2));
    List<List<Double>> all = Samples.answers(model, data);
    int[] order = new Random(1).ints(0, 1000).distinct().limit(1000).toArray();
    assertThat(Samples.answers(model, data.select(order)))
        .isEqualTo(IntStream.of(order).mapToObj(all::get).toList());
    assertThat(Samples.answers(model, data.select(777))).containsExactly(all.get(777));
    model.save(folder.resolve("model"));
    Model loaded = DKM.load(folder.resolve("model"));
    assertThat(Samples.answers(loaded, data)).isEqualTo(all);
    assertThat(Samples.bytes(loaded)).isEqualTo(Samples.bytes(model));
  }

  @Test
  void anOutlierDoesNotMoveItsNeighbour() {
    Model model = DKM.fit(Samples.wave(50, 1), Samples.QUICK);
    double[] row = {0.1, 0.2, 0.3};
    Predictions beside = model.predict(new double[] {1e300, -1e300, 0}, row);
    assertThat(beside.estimate(1).mean()).isEqualTo(model.predict(row).estimate(0).mean());
    assertThat(beside.estimate(0).sd()).isFinite();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-200, 0.001, 7, 1e200})
  void rescalingTheTargetRescalesPredictions(double scale) {
    double[][] x = Samples.inputs(40, 2, 1);
    Function<Double, Estimate> estimate =
        by ->
            DKM.fit(
                    Samples.table(x, row -> by * (3 + Math.sin(row[0]) + row[1] % 0.1)),
                    Samples.QUICK)
                .predict(new double[] {0.5, 0.5})
                .estimate(0);
    Estimate plain = estimate.apply(1.0);
    Estimate scaled = estimate.apply(scale);
    Samples.assertClose(
        new double[] {scaled.mean() / scale, scaled.sd() / scale, scaled.quantile(0.9) / scale},
        new double[] {plain.mean(), plain.sd(), plain.quantile(0.9)},
        1e-6,
        "the estimate");
  }
}
