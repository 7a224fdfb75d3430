package dev.dkm.kernels.likelihood;

import dev.dkm.api.Task;
import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Schema;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Gaussian noise of one learned variance.
 *
 * @param rest the function's prior mean: from -1, the lowest target, through 0, their mean, to 1,
 *     the highest
 */
record Gaussian(double rest) implements ScalarLikelihood {
  /** The least noise variance, as a share of the target's; it keeps noiseless data well posed. */
  static final double FLOOR = 1e-8;

  static Expr noise(Parameters parameters) {
    return parameters.positive("noise", Math.exp(-3)).plus(FLOOR);
  }

  @Override
  public Optional<Function<Parameters, Expr>> conjugateNoise() {
    return Optional.of(Gaussian::noise);
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return Densities.logNormal(y.minus(f).square(), noise(parameters));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    return Conditional.gaussian(f, learned.applyAsDouble("noise") + FLOOR);
  }

  @Override
  public Optional<Expr> expectedLogDensity(
      Expr y, Expr mean, Expr variance, Parameters parameters) {
    return Optional.of(
        Densities.logNormal(y.minus(mean).square().plus(variance), noise(parameters)));
  }

  @Override
  public boolean isUsualFor(Schema schema) {
    return schema.task() == Task.REGRESSION;
  }

  @Override
  public Set<String> variances() {
    return Set.of("noise");
  }

  @Override
  public Optional<Spec> withVaryingNoise() {
    return Optional.of(Spec.of(VaryingGaussian.ID));
  }

  @Override
  public Map<String, Double> start(double[] y) {
    DoubleSummaryStatistics all = Arrays.stream(y).summaryStatistics();
    return rest == 0
        ? Map.of()
        : Map.of("f", Math.abs(rest) * (rest > 0 ? all.getMax() : all.getMin()));
  }
}
