package dev.dkm.kernels.likelihood;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.RegularizedGamma;

/** Positive values with the mean {@code m = exp(f)} and the variance {@code m^2 / shape}. */
final class Gamma implements ScalarLikelihood {
  @Override
  public Support support() {
    return Support.POSITIVE;
  }

  @Override
  public Map<String, Double> start(double[] y) {
    return Map.of("f", Math.log(Arrays.stream(y).average().orElse(1)));
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return expectedLogDensity(y, f, Expr.of(0), parameters).orElseThrow();
  }

  @Override
  public Optional<Expr> expectedLogDensity(
      Expr y, Expr mean, Expr variance, Parameters parameters) {
    Expr shape = parameters.positive("shape", 3);
    Expr ratio = y.log().minus(mean);
    return Optional.of(
        ratio
            .minus(ratio.plus(variance.div(2)).exp())
            .plus(shape.log())
            .times(shape)
            .minus(y.log())
            .minus(shape.logGamma()));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double shape = learned.applyAsDouble("shape");
    double mean = Math.exp(f);
    return new Conditional(
        mean,
        mean * mean / shape,
        y -> y <= 0 ? 0 : RegularizedGamma.P.value(shape, shape * y / mean));
  }
}
