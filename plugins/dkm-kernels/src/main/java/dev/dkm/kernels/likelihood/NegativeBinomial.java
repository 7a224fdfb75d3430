package dev.dkm.kernels.likelihood;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/** Counts with the mean {@code m = exp(f)} and the variance {@code m + m^2 / shape}. */
final class NegativeBinomial implements ScalarLikelihood {
  @Override
  public Support support() {
    return Support.COUNTS;
  }

  @Override
  public Map<String, Double> start(double[] y) {
    return new Poisson().start(y);
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    Expr shape = parameters.positive("shape", 3);
    Expr odds = f.minus(shape.log());
    return y.times(odds)
        .minus(y.plus(shape).times(odds.softplus()))
        .plus(y.plus(shape).logGamma().minus(shape.logGamma()).minus(y.plus(1).logGamma()));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double shape = learned.applyAsDouble("shape");
    double mean = Math.exp(f);
    return new Conditional(
        mean,
        mean + mean * mean / shape,
        y -> y < 0 ? 0 : RegularizedBeta.value(shape / (shape + mean), shape, Math.floor(y) + 1));
  }
}
