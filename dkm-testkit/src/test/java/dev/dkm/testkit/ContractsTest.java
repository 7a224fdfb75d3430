package dev.dkm.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.Plugin;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicInteger;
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
    assertThat(plugins).hasSize(3);
    return plugins.stream()
        .flatMap(plugin -> Contracts.check(plugin).stream())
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
