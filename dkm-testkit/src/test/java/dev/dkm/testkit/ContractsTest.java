package dev.dkm.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.InducingSelector;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.samples.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.numbers.gamma.Erfc;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ContractsTest {
  private static final Kernel RBF = (gram, parameters) -> gram.squaredDistance().negate().exp();

  @TestFactory
  Stream<DynamicTest> builtInsPass() {
    List<Plugin> plugins =
        ServiceLoader.load(Plugin.class).stream().map(ServiceLoader.Provider::get).toList();
    assertThat(plugins).hasSizeGreaterThan(2);
    return plugins.stream()
        .flatMap(plugin -> Contracts.check(plugin).stream())
        // These two cannot run outside their own models, which other tests train.
        .filter(
            finding ->
                !List.of("InputLayer full-rank-input", "ColumnKernel precomputed")
                    .contains(finding.extension()))
        .map(
            finding ->
                DynamicTest.dynamicTest(
                    finding.toString(),
                    () -> assertThat(finding.problem()).as(finding.toString()).isEmpty()));
  }

  @Test
  void brokenKernelsFail() {
    assertThat(failures(Kernel.class, (gram, parameters) -> gram.xy().plus(gram.xx())))
        .containsKey("symmetry");
    assertThat(
            failures(Kernel.class, (gram, parameters) -> gram.squaredDistance().plus(1))
                .get("positive semidefiniteness"))
        .matches("the points \\[\\[[^]]*], \\[[^]]*]] give the indefinite.*");
    assertThat(
            failures(
                Kernel.class,
                (gram, parameters) ->
                    RBF.evaluate(gram, parameters).withDerivative(gram.xy(), Expr.of(1))))
        .containsOnlyKeys("gradients");
    assertThat(
            failures(
                    Kernel.class,
                    (gram, parameters) -> gram.xy().div(gram.xx().times(gram.yy()).sqrt()))
                .get("singular points"))
        .contains("[0.0, 0.0]");
    AtomicInteger calls = new AtomicInteger();
    assertThat(
            failures(
                Kernel.class,
                (gram, parameters) ->
                    RBF.evaluate(gram, parameters).times(1 + calls.getAndIncrement() / 3)))
        .containsKey("saving and loading");
  }

  @Test
  void brokenLikelihoodsFail() {
    assertThat(failures(Likelihood.class, normal(0, 1))).containsKey("normalisation");
    assertThat(
            failures(Likelihood.class, normal(-Math.log(2 * Math.PI) / 2, 2)).get("expectations"))
        .contains("variance should be 2");
  }

  @Test
  void brokenLayersFail() {
    assertThat(
            failures(Layer.class, (input, context) -> new Blocks(input.ii(), input.t(), input.t()))
                .get("shapes"))
        .contains("expected [M, M]");
    assertThat(
            failures(
                    Layer.class,
                    (input, context) ->
                        new Blocks(
                            input.ii(), input.ti(), input.t().plus(Sums.groupMeans(input.t()))))
                .get("independence of the batch"))
        .contains("depend on others");
  }

  @Test
  void aKernelMustHoldInEveryDimensionAndAtEveryValueThatItAllows() {
    Kernel tent =
        (gram, parameters) -> gram.squaredDistance().max(1e-20).sqrt().negate().plus(1).max(0);
    assertThat(failures(Kernel.class, tent)).containsKey("positive semidefiniteness");
    Kernel onALine =
        new Kernel() {
          @Override
          public Expr evaluate(Gram gram, Parameters parameters) {
            return tent.evaluate(gram, parameters);
          }

          @Override
          public int mostDimensions() {
            return 1;
          }
        };
    assertThat(failures(Kernel.class, onALine))
        .doesNotContainKeys("positive semidefiniteness", "saving and loading");
    Samples.assertRefused(
        () ->
            Dkm.builder()
                .plugin(plugin(Kernel.class, onALine))
                .build()
                .fit(
                    Samples.wave(20, 1),
                    Options.DEFAULTS
                        .with(Option.MODEL, "gp")
                        .with(Option.KERNEL, Spec.of("broken"))),
        "at most 1 dimensions",
        "have 3");
    assertThat(
            failures(Kernel.class, power(parameters -> parameters.positive("power", 1)))
                .get("positive semidefiniteness"))
        .contains("{power=4.48");
    assertThat(failures(Kernel.class, power(parameters -> parameters.bounded("power", 1, 0, 2))))
        .doesNotContainKey("positive semidefiniteness");
    assertThat(
            failures(
                ColumnKernel.class,
                (columns, parameters) -> columns.gram(x -> x).squaredDistance().plus(1)))
        .containsKey("a Gram matrix");
  }

  private static Kernel power(Function<Parameters, Expr> power) {
    return (gram, parameters) ->
        gram.squaredDistance().max(1e-300).pow(power.apply(parameters).div(2)).negate().exp();
  }

  @Test
  void predictionsMustAgreeWithTraining() {
    ClassLikelihood softmax =
        (ClassLikelihood) new Workbench().create(Likelihood.class, Spec.of("softmax"));
    assertThat(
            failures(
                Likelihood.class,
                new ClassLikelihood() {
                  @Override
                  public Expr expectedLogProbability(
                      Expr oneHot, Expr mean, Expr variance, LayerContext context) {
                    return softmax.expectedLogProbability(oneHot, mean, variance, context);
                  }

                  @Override
                  public double[] probabilities(double[] mean, double variance) {
                    return softmax.probabilities(
                        Arrays.stream(mean).map(f -> -f).toArray(), variance);
                  }
                }))
        .containsOnlyKeys("expectations");
    ScalarLikelihood normal = normal(-Math.log(2 * Math.PI) / 2, 1);
    assertThat(
            failures(
                    Likelihood.class,
                    new ScalarLikelihood() {
                      @Override
                      public Expr logDensity(Expr y, Expr f, Parameters parameters) {
                        return normal.logDensity(y, f, parameters);
                      }

                      @Override
                      public Conditional given(double f, ToDoubleFunction<String> learned) {
                        return new Conditional(
                            f,
                            1,
                            y ->
                                normal.given(f, learned).cdf().applyAsDouble(y)
                                    - 0.1 * Math.exp(-20 * Math.pow(y - f - 2, 2)));
                      }
                    })
                .get("expectations"))
        .contains("the cdf");
  }

  @Test
  void aPointMassIsAllowed() {
    assertThat(
            failures(
                Likelihood.class,
                new Workbench()
                    .create(Likelihood.class, Samples.spec("censored-gaussian(lower=0,upper=1)"))))
        .isEmpty();
  }

  @Test
  void everyKindHasAContract() {
    assertThat(
            failures(
                    Layer.class,
                    (input, context) ->
                        input.map(gram -> gram.xx().plus(gram.yy()).minus(gram.xy())))
                .get("a Gram matrix"))
        .contains("indefinite");
    assertThat(
            failures(
                InputLayer.class,
                (features, context) ->
                    Blocks.of(features, Expr.of(Rig.random(2, 2, 1))).times(Expr.of(-1))))
        .containsKey("a Gram matrix");
    assertThat(
            failures(
                InducingSelector.class,
                (rows, count, random) ->
                    Matrix.of(count, rows.columns(), (i, j) -> rows.get(0, j))))
        .hasSize(1);
    assertThat(
            failures(Augmentation.class, (shape, source, target, random) -> target[0] = source[0]))
        .hasSize(1);
    assertThat(
            Contracts.check(
                Samples.plugin(
                    extensions ->
                        Stream.of(Optimiser.class, Recipe.class, DataReader.class)
                            .forEach(
                                kind ->
                                    extensions.add(
                                        kind,
                                        "broken",
                                        "",
                                        settings -> {
                                          throw new IllegalStateException("boom");
                                        })))))
        .hasSize(3)
        .allSatisfy(finding -> assertThat(finding.toString()).contains("FAIL", "boom"));
  }

  @Test
  void verifyThrows() {
    assertThatThrownBy(
            () -> Contracts.verify(plugin(Kernel.class, (gram, parameters) -> gram.xy().negate())))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("FAIL  Kernel broken");
  }

  private static ScalarLikelihood normal(double constant, double statedVariance) {
    return new ScalarLikelihood() {
      @Override
      public Expr logDensity(Expr y, Expr f, Parameters parameters) {
        return y.minus(f).square().div(-2).plus(constant);
      }

      @Override
      public Conditional given(double f, ToDoubleFunction<String> learned) {
        return new Conditional(f, statedVariance, y -> Erfc.value((f - y) / Math.sqrt(2)) / 2);
      }
    };
  }

  private static <T> Map<String, String> failures(Class<T> kind, T extension) {
    return Contracts.check(plugin(kind, extension)).stream()
        .filter(finding -> finding.problem().isPresent())
        .collect(Collectors.toMap(Finding::check, finding -> finding.problem().orElseThrow()));
  }

  private static <T> Plugin plugin(Class<T> kind, T extension) {
    return new Plugin() {
      @Override
      public int apiVersion() {
        return API_VERSION;
      }

      @Override
      public void register(Extensions extensions) {
        extensions.add(kind, "broken", "", settings -> extension);
      }
    };
  }
}
