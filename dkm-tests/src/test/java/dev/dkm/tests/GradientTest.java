package dev.dkm.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import dev.dkm.samples.Samples;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Derived gradients against finite differences, through whole models. */
class GradientTest {
  private static final Workbench BENCH = new Workbench();
  private static final int ROWS = 7;

  static Stream<String> kernels() {
    return Stream.concat(
        BENCH.ids(Kernel.class).stream().filter(id -> !id.matches("sum|product")),
        Stream.of(
            "rbf*linear+matern32", "polynomial(degree=3)", "normalised-gaussian(sharpness=3)"));
  }

  @ParameterizedTest
  @MethodSource("kernels")
  void everyKernelWithEveryLikelihood(String id) {
    Spec kernel = Spec.of("kernel").with("kernel", id).with("linear", true).with("nugget", 0.05);
    List<Spec> layers =
        List.of(
            kernel, Spec.of("gram"), Spec.of("kernel").with("kernel", "erf").with("nugget", 0.05));
    for (String likelihood : BENCH.ids(Likelihood.class)) {
      Rig rig =
          rig(
              RigModel.of(
                  Spec.of("dense-input").with("inducing", 4), layers, likelihood, Shape.row(3), 2));
      assertThat(rig.loss(3 * ROWS).gradientFault(16)).as(likelihood).isEmpty();
      assertThat(rig.loss(ROWS).gradientFault(16)).as(likelihood + " on all rows").isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"gaussian,false", "gaussian,true", "softmax,false"})
  void exactModels(String likelihood, boolean knownNoise) {
    List<Spec> layers = Samples.specs("kernel(nugget=0.05)", "exact-gram", "kernel(nugget=0.05)");
    assertThat(
            rig(new RigModel(
                    Spec.of("exact-input"),
                    layers,
                    Spec.of(likelihood),
                    Shape.row(3),
                    2,
                    true,
                    1,
                    knownNoise ? List.of("noiseColumn") : List.of(),
                    false))
                .loss(ROWS)
                .gradientFault(49))
        .isEmpty();
  }

  /**
   * Sixteen channels or more bring in Winograd's method, and the heights leave its last block
   * ragged.
   */
  @ParameterizedTest
  @CsvSource({
    "3,3,1,5,4,mean-pool",
    "5,3,2,7,6,nystrom-pool",
    "4,5,3,6,7,mean-pool",
    "4,1,2,3,5,mean-pool",
    "16,3,1,5,3,mean-pool",
    "19,3,1,7,2,nystrom-pool"
  })
  void everyImageLayer(int inducing, int size, int stride, int height, int width, String pool) {
    Spec kernel = Samples.spec("kernel(kernel=arccos,nugget=0.05)");
    Spec conv =
        Spec.of("conv").with("inducing", inducing).with("size", size).with("stride", stride);
    Spec skip =
        Spec.of("skip")
            .with(
                "branch",
                List.of(
                    kernel,
                    conv,
                    Samples.spec("gram(dataGain=2,stochastic=true)"),
                    Spec.of("normalise")))
            .with("shortcut", List.of(conv));
    List<Spec> layers =
        List.of(skip, kernel, Samples.spec("gram(taylor=true,nu=0.001)"), Spec.of(pool), kernel);
    Spec input = Spec.of("patch-input").with("inducing", inducing).with("zca", inducing == 3);
    assertThat(
            rig(RigModel.of(input, layers, "softmax", Shape.image(height, width, 2), 2))
                .loss(3 * ROWS)
                .gradientFault(25))
        .isEmpty();
  }

  /** Without a bias, the kernel's scale meets normalise's, which the simplifier must keep apart. */
  @ParameterizedTest
  @CsvSource({"1", "inf"})
  void standardisedGramsAndCentredWeights(String nu) {
    String kernel = "kernel(kernel=normalised-gaussian,nugget=0.05,bias=0)";
    List<Spec> layers =
        Samples.specs(
            kernel,
            "conv(inducing=4,centring=0.9)",
            "gram(standardise=true,nu=" + nu + ")",
            "normalise",
            kernel,
            "conv(inducing=3)",
            "gram",
            "normalise",
            "mean-pool",
            kernel,
            "normalise");
    assertThat(
            rig(RigModel.of(
                    Spec.of("patch-input").with("inducing", 3),
                    layers,
                    "softmax",
                    Shape.image(3, 4, 2),
                    2))
                .loss(3 * ROWS)
                .gradientFault(25))
        .isEmpty();
  }

  @Test
  void warps() {
    assertThat(
            rig(RigModel.of(
                    Samples.spec("warped-input(input=dense-input(inducing=4))"),
                    Samples.specs("kernel(nugget=0.05,offset=1,kernel=arccos)"),
                    "gaussian",
                    Shape.row(3),
                    2))
                .loss(3 * ROWS)
                .gradientFault(25))
        .isEmpty();
  }

  private static Rig rig(RigModel architecture) {
    boolean open = Set.of("beta", "gamma").contains(architecture.likelihood().id());
    Matrix y = Matrix.of(ROWS, 2, (i, j) -> open ? 0.25 + (i + j) % 2 / 2.0 : (i + j) % 2);
    return new Rig(
            BENCH, architecture, Rig.random(ROWS, architecture.features().size(), 1), y, Map.of())
        .shaken(2);
  }
}
