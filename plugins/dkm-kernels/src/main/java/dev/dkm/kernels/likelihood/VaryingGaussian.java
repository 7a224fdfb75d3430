package dev.dkm.kernels.likelihood;

import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Gaussian noise whose log-variance is a second latent function. */
final class VaryingGaussian implements ScalarLikelihood {
  static final String ID = "varying-gaussian";
  private static final String LOG_NOISE = "logNoise";

  @Override
  public List<String> latents() {
    return List.of("f", LOG_NOISE);
  }

  @Override
  public Map<String, Double> start(double[] y) {
    return Map.of(LOG_NOISE, -2.0);
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return expectedLogDensity(y, f, Expr.of(0), parameters).orElseThrow();
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    return Conditional.gaussian(f, Math.exp(learned.applyAsDouble(LOG_NOISE)));
  }

  @Override
  public Optional<Expr> expectedLogDensity(
      Expr y, Expr mean, Expr variance, Parameters parameters) {
    Latent g = parameters.latent(LOG_NOISE);
    Expr squaredError = y.minus(mean).square().plus(variance);
    return Optional.of(
        Densities.logNormal(squaredError.times(g.variance().div(2).exp()), g.mean().exp()));
  }

  @Override
  public Optional<Spec> withVaryingNoise() {
    return Optional.of(Spec.of(ID));
  }
}
