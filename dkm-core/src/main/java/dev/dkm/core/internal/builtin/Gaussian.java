package dev.dkm.core.internal.builtin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.Erfc;

/** Gaussian noise. The output layer knows this class, since its posterior has a closed form. */
public final class Gaussian implements ScalarLikelihood {
  /** The least noise variance, as a share of the target's; it keeps noiseless data well posed. */
  static final double FLOOR = 1e-8;

  public static Expr noise(Parameters parameters) {
    return parameters.positive("noise", Math.exp(-3)).plus(FLOOR);
  }

  /** {@code log N(e; 0, noise)}, given the expectation of e squared. */
  public static Expr logNormal(Expr squaredError, Expr noise) {
    return squaredError.div(noise).plus(noise.times(2 * Math.PI).log()).times(-0.5);
  }

  public static double cdf(double z) {
    return Erfc.value(-z / Math.sqrt(2)) / 2;
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return logNormal(y.minus(f).square(), noise(parameters));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double noise = learned.applyAsDouble("noise") + FLOOR;
    return new Conditional(f, noise, y -> cdf((y - f) / Math.sqrt(noise)));
  }

  @Override
  public Optional<Expr> expectedLogDensity(
      Expr y, Expr mean, Expr variance, Parameters parameters) {
    return Optional.of(logNormal(y.minus(mean).square().plus(variance), noise(parameters)));
  }
}
