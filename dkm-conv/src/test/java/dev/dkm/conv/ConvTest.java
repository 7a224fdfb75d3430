package dev.dkm.conv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.data.DemoData;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConvTest {
  private static final Dkm DKM = Dkm.create();
  private static final Workbench BENCH = new Workbench();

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
            Samples.spec("kernel(bias=0,nugget=0)"),
            Spec.of("conv").with("inducing", all),
            Rig.PROBE,
            Rig.POOL,
            Spec.of("kernel"));
    Rig.Probe probe =
        new Rig(
                BENCH,
                RigModel.of(Rig.INPUT, layers, "gaussian", Shape.image(side, side, 3), 1),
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
                BENCH,
                RigModel.of(
                    Samples.spec("patch-input(inducing=4)"),
                    List.of(Samples.spec("normalise(scale=0.5)"), Rig.POOL, Rig.PROBE),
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
  void wrongArchitecturesAreNamedBeforeTraining() {
    Function<List<Spec>, Model> fit =
        stack -> DKM.fit(DemoData.digits(), Samples.TINY_CONV.with(Option.STACK, stack));
    Samples.assertRefused(() -> fit.apply(Samples.specs("kernel")), "add a pooling layer");
    Samples.assertRefused(() -> fit.apply(Samples.specs("conv(size=2)")), "'conv'", "odd");
    Samples.assertRefused(() -> fit.apply(Samples.specs("conv(strde=2)")), "strde", "stride");
    Samples.assertRefused(() -> fit.apply(Samples.specs("kernel(kernel=rfb)")), "rfb", "rbf");
    Samples.assertRefused(
        () -> fit.apply(List.of(Spec.of("skip").with("branch", Samples.specs("conv(stride=2)")))),
        "layer 1 (skip)",
        "same size");
  }
}
