package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.internal.Values;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.linalg.Factoriser;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.train.Loss;
import dev.dkm.testkit.internal.Rig;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Results that follow from the theory, each worked out here by a route of its own. */
class MathematicsTest {
  @Test
  void kernelsFollowTheirDefinitions() {
    double[][] x = {{0.3, -1.2}, {0.9, 0.4}};
    double xy = (0.3 * 0.9 - 1.2 * 0.4) / 2;
    double xx = (0.09 + 1.44) / 2;
    double yy = (0.81 + 0.16) / 2;
    double r = Math.sqrt(xx + yy - 2 * xy);
    Map.of(
            "polynomial(degree=3)",
            Math.pow(xy + 1, 3),
            "matern12",
            Math.exp(-r),
            "matern52",
            (1 + Math.sqrt(5) * r + 5 * r * r / 3) * Math.exp(-Math.sqrt(5) * r),
            "rational-quadratic",
            1 / (1 + r * r / 2),
            "erf",
            2 / Math.PI * Math.asin(2 * xy / Math.sqrt((1 + 2 * xx) * (1 + 2 * yy))),
            "rbf*linear+linear",
            Math.exp(-r * r / 2) * xy + xy)
        .forEach(
            (id, expected) -> {
              List<Spec> layers =
                  List.of(Spec.of("kernel").with("kernel", id).with("bias", 0), Rig.PROBE);
              Rig rig =
                  new Rig(
                      Samples.REGISTRY,
                      Rig.architecture(Rig.INPUT, layers, "gaussian", Shape.row(2), 1),
                      Matrix.of(x),
                      Matrix.filled(2, 1, 0),
                      Map.of());
              assertThat(rig.probes().get(0).ti().get(0, 1))
                  .as(id)
                  .isCloseTo(expected, within(1e-12));
            });
  }

  /** With linear kernels the optimum is {@code G0 (inverse(G0) G3)^(l/3)}. */
  @Test
  void theOptimiserReachesTheClosedFormForLinearKernels() {
    int n = 4;
    int outputs = 9;
    Matrix x = Rig.random(n, 6, 1);
    Matrix y = Rig.random(n, outputs, 2);
    Spec gram = Spec.of("exact-gram").with("nu", outputs);
    Map<String, Matrix> noiseless =
        IntStream.range(0, outputs)
            .boxed()
            .collect(
                Collectors.toMap(c -> "likelihood" + c + "/noise", c -> Matrix.filled(1, 1, -100)));
    Architecture architecture =
        new Architecture(
            Spec.of("exact-input"),
            List.of(gram, gram),
            Spec.of("gaussian"),
            Shape.row(6),
            outputs,
            true,
            1,
            false,
            false);
    Rig rig = new Rig(Samples.REGISTRY, architecture, x, y, noiseless);
    Loss loss =
        new Loss(
            rig.network(Network.Mode.TRAIN),
            rig.weights(),
            n,
            n,
            Set.of(RateGroup.GRAM),
            architecture.backend(n, Workers.SERIAL, Factoriser.plain()));
    Optimiser lbfgs = Samples.REGISTRY.create(Optimiser.class, Spec.of("lbfgs"));
    double[] point = loss.point();
    double[] state = new double[lbfgs.stateSize(point.length)];
    for (int step = 0; step < 300; step++) {
      lbfgs.step(loss, point, state, new double[point.length]);
    }
    loss.store(point);

    Expr chol = Matrices.cholesky(Matrices.outer(Expr.of(x)).div(6));
    Expr ratio =
        Matrices.outer(Matrices.product(Matrices.invertLower(chol), Expr.of(y))).div(outputs);
    for (int l = 1; l <= 2; l++) {
      Expr power = Expr.of(l / 3.0);
      Expr expected =
          Matrices.product(
              Matrices.product(chol, Matrices.mapEigenvalues(ratio, values -> values.pow(power))),
              Matrices.transpose(chol));
      Samples.assertClose(
          rig.probes().get(l - 1).ii().toArray(), Samples.value(expected).toArray(), 1e-6, "G" + l);
    }
  }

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
        options -> Samples.answers(Samples.DKM.fit(data, options), data);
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
                Samples.REGISTRY,
                Rig.architecture(
                    Values.spec("dense-input(inducing=4)"), layers, "gaussian", Shape.row(2), 1),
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

  /**
   * Every (image, position) is an inducing point and each C_d a shift, so the blocks are the full
   * patch Gram matrix.
   */
  @Test
  void theScalableConvolutionAgreesWithTheFullPatchGramMatrix() {
    int side = 5;
    int positions = side * side;
    int all = 2 * positions;
    Matrix images = Rig.random(2, positions * 3, 1);
    Matrix pixels = Matrix.of(all, 3, (i, j) -> images.get(i / positions, i % positions * 3 + j));
    IntBinaryOperator shifted =
        (point, d) -> {
          int y = point % positions / side + d / 3 - 1;
          int x = point % side + d % 3 - 1;
          return y < 0 || y >= side || x < 0 || x >= side
              ? -1
              : point / positions * positions + y * side + x;
        };
    Matrix shifts =
        Matrix.of(
            all, 9 * all, (i, j) -> shifted.applyAsInt(i, j / all) == j % all ? Math.sqrt(all) : 0);
    List<Spec> layers =
        List.of(
            Values.spec("kernel(bias=0,nugget=0)"),
            Spec.of("conv").with("inducing", all),
            Rig.PROBE,
            Rig.POOL,
            Spec.of("kernel"));
    Rig.Probe probe =
        new Rig(
                Samples.REGISTRY,
                Rig.architecture(Rig.INPUT, layers, "gaussian", Shape.image(side, side, 3), 1),
                images,
                Rig.random(2, 1, 2),
                Map.of("input/inducing", pixels, "2.conv/mixing", shifts))
            .probes()
            .get(0);

    Matrix full =
        Matrix.of(
            all,
            all,
            (a, b) ->
                IntStream.range(0, 9)
                        .mapToDouble(
                            d -> {
                              int r = shifted.applyAsInt(a, d);
                              int s = shifted.applyAsInt(b, d);
                              return r < 0 || s < 0
                                  ? 0
                                  : Math.exp(
                                      -IntStream.range(0, 3)
                                              .mapToDouble(
                                                  c ->
                                                      Math.pow(
                                                          pixels.get(r, c) - pixels.get(s, c), 2))
                                              .sum()
                                          / 6);
                            })
                        .sum()
                    / 9);
    Samples.assertClose(probe.ii().toArray(), full.toArray(), 1e-10, "ii");
    Samples.assertClose(probe.ti().toArray(), full.toArray(), 1e-10, "ti");
    int[] inner =
        IntStream.range(0, all)
            .filter(point -> shifted.applyAsInt(point, 0) >= 0 && shifted.applyAsInt(point, 8) >= 0)
            .toArray();
    Samples.assertClose(
        IntStream.of(inner).mapToDouble(i -> probe.t().get(i, 0)).toArray(),
        IntStream.of(inner).mapToDouble(i -> full.get(i, i)).toArray(),
        1e-10,
        "t");
  }

  @Test
  void normaliseStartsBothMeanDiagonalsAtItsScaleSquared() {
    Rig.Probe probe =
        new Rig(
                Samples.REGISTRY,
                Rig.architecture(
                    Values.spec("patch-input(inducing=4)"),
                    List.of(Values.spec("normalise(scale=0.5)"), Rig.POOL, Rig.PROBE),
                    "gaussian",
                    Shape.image(4, 5, 2),
                    1),
                Rig.random(5, 40, 1),
                Rig.random(5, 1, 1),
                Map.of())
            .probes()
            .get(0);
    assertThat(IntStream.range(0, 4).mapToDouble(i -> probe.ii().get(i, i)).sum() / 4)
        .isCloseTo(0.25, within(1e-12));
    assertThat(IntStream.range(0, 5).mapToDouble(i -> probe.t().get(i, 0)).sum() / 5)
        .isCloseTo(0.25, within(1e-12));
  }

  @Test
  void theExactDkmBeatsTheGpAtAJump() {
    Random noise = new Random(3);
    ToDoubleFunction<double[]> jump = x -> (x[0] + x[1] > 0 ? 1 : -1) + 0.05 * noise.nextGaussian();
    Table train = Samples.table(Samples.inputs(120, 2, 1), jump);
    Table test = Samples.table(Samples.inputs(1000, 2, 2), jump);
    ToDoubleFunction<String> error =
        model ->
            Samples.DKM
                .fit(train, Options.DEFAULTS.with(Option.MODEL, model))
                .evaluate(test)
                .get("rmse");
    assertThat(error.applyAsDouble("exact")).isLessThan(error.applyAsDouble("gp"));
  }
}
