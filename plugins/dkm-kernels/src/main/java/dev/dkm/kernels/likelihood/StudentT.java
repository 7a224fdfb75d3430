package dev.dkm.kernels.likelihood;

import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.hipparchus.distribution.continuous.TDistribution;

/**
 * Student-t noise, with learned scale and degrees of freedom; above 2, so that it has a variance.
 */
final class StudentT implements ScalarLikelihood {
  private static final double LEAST_FREEDOM = 2.1;

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return Densities.logStudent(
        y.minus(f),
        Gaussian.noise(parameters),
        parameters.positive("freedom", 2).plus(LEAST_FREEDOM));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double freedom = learned.applyAsDouble("freedom") + LEAST_FREEDOM;
    double scale = learned.applyAsDouble("noise") + Gaussian.FLOOR;
    return new Conditional(
        f,
        scale * freedom / (freedom - 2),
        y -> new TDistribution(freedom).cumulativeProbability((y - f) / Math.sqrt(scale)));
  }

  @Override
  public Set<String> variances() {
    return Set.of("noise");
  }
}
