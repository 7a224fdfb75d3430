package dev.dkm.kernels.likelihood;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.RegularizedGamma;

/** Counts with the rate {@code exp(f)}. */
final class Poisson implements ScalarLikelihood {
  @Override
  public Support support() {
    return Support.COUNTS;
  }

  @Override
  public Map<String, Double> start(double[] y) {
    return Map.of("f", Math.log(Arrays.stream(y).average().orElse(0) + 1.0 / y.length));
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return logMass(y, f, f.exp());
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double rate = Math.exp(f);
    return new Conditional(
        rate, rate, y -> y < 0 ? 0 : RegularizedGamma.Q.value(Math.floor(y) + 1, rate));
  }

  @Override
  public Optional<Expr> expectedLogDensity(
      Expr y, Expr mean, Expr variance, Parameters parameters) {
    return Optional.of(logMass(y, mean, mean.plus(variance.div(2)).exp()));
  }

  private static Expr logMass(Expr y, Expr logRate, Expr rate) {
    return logRate.times(y).minus(rate).minus(y.plus(1).logGamma());
  }
}
