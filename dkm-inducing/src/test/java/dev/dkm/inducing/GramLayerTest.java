package dev.dkm.inducing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GramLayerTest {
  private static final Dkm DKM = Dkm.create();
  private static final Workbench BENCH = new Workbench();

  @ParameterizedTest
  @ValueSource(strings = {"sparse", "exact"})
  void infiniteNuIsTheDeepKernelAndNoLayersIsTheGp(String model) {
    Table data = Samples.wave(40, 1);
    Options base =
        (model.equals("sparse")
                ? Samples.QUICK
                : Samples.QUICK.without(Option.INDUCING).with(Option.MODEL, model))
            .with(Option.KERNEL, Spec.of("rbf"))
            .with(Option.RATE, 0.03);
    Function<Options, List<List<Double>>> answers =
        options -> Samples.answers(DKM.fit(data, options), data);
    assertThat(answers.apply(base.with(Option.NU, List.of(Double.POSITIVE_INFINITY))))
        .isEqualTo(answers.apply(base.with(Option.MODEL, "deep-kernel")))
        .isNotEqualTo(answers.apply(base));
    assertThat(answers.apply(base.with(Option.LAYERS, 0)))
        .isEqualTo(answers.apply(base.with(Option.MODEL, "gp")));
  }

  @Test
  void aGramLayerAtTheIdentityChangesNothing() {
    List<Spec> layers = List.of(Spec.of("kernel"), Rig.PROBE, Spec.of("gram"));
    List<Rig.Probe> probes =
        new Rig(
                BENCH,
                RigModel.of(
                    Samples.spec("dense-input(inducing=4)"), layers, "gaussian", Shape.row(2), 1),
                Rig.random(9, 2, 1),
                Rig.random(9, 1, 2),
                Map.of())
            .probes();
    Stream.<Function<Rig.Probe, Matrix>>of(Rig.Probe::ii, Rig.Probe::ti, Rig.Probe::t)
        .forEach(
            block ->
                Samples.assertClose(
                    block.apply(probes.get(1)).toArray(),
                    block.apply(probes.get(0)).toArray(),
                    1e-10,
                    "the block"));
  }

  @Test
  void learnedGramMatricesDifferFromTheDeepKernelsOnlyWhereNuIsFinite() {
    Table data = Samples.wave(30, 1);
    Model model =
        DKM.fit(data, Samples.QUICK.with(Option.NU, List.of(Double.POSITIVE_INFINITY, 0.1)));
    assertThat(model.grams(data, 0))
        .hasSize(2)
        .first()
        .isEqualTo(model.deepKernelGrams(data, 0).get(0));
    assertThat(model.grams(data, 0).get(1)).isNotEqualTo(model.deepKernelGrams(data, 0).get(1));
  }

  @Test
  void standardiseGivesUnitVariancesAndAnInfiniteNuLeavesThem() {
    List<Spec> layers =
        List.of(
            Samples.spec("kernel(nugget=0.01)"),
            Rig.PROBE,
            Samples.spec("standardise(scale=2)"),
            Rig.PROBE,
            Samples.spec("gram(nu=inf)"));
    Matrix shift = Matrix.of(new double[] {0.5, 0, -1, 0});
    List<Rig.Probe> probes =
        new Rig(
                BENCH,
                RigModel.of(
                    Samples.spec("dense-input(inducing=4)"), layers, "gaussian", Shape.row(2), 1),
                Rig.random(9, 2, 1),
                Rig.random(9, 1, 2),
                Map.of("3.standardise/shift", shift))
            .probes();
    Expr chol = Matrices.cholesky(Expr.of(probes.get(0).ii()));
    Expr z =
        Matrices.product(
            Expr.of(probes.get(0).ti()), Matrices.transpose(Matrices.invertLower(chol)));
    Expr centred = z.minus(Sums.columnMeans(z));
    Expr expected =
        centred
            .div(Sums.columnMeans(centred.square()).plus(1e-8).sqrt())
            .plus(Expr.of(shift))
            .times(2);
    Samples.assertClose(
        probes.get(1).ti().toArray(),
        Rig.constant(Matrices.product(expected, Matrices.transpose(chol))).toArray(),
        1e-10,
        "ti");
    Samples.assertClose(
        probes.get(1).t().toArray(),
        Rig.constant(Sums.squaresPerRow(expected)).toArray(),
        1e-10,
        "t");
    assertThat(probes.get(1).ii()).isEqualTo(probes.get(0).ii());
    assertThat(probes.get(2)).isEqualTo(probes.get(1));
  }
}
