package dev.dkm.core.internal.builtin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.function.ToDoubleFunction;
import org.apache.commons.numbers.gamma.RegularizedBeta;

/**
 * Student-t noise, with learned scale and degrees of freedom; above 2, so that it has a variance.
 */
public final class StudentT implements ScalarLikelihood {
  private static final double LEAST_FREEDOM = 2.1;

  public static double cdf(double t, double freedom) {
    if (!Double.isFinite(t)) {
      return t > 0 ? 1 : 0;
    }
    double tail = RegularizedBeta.value(freedom / (freedom + t * t), freedom / 2, 0.5) / 2;
    return t > 0 ? 1 - tail : tail;
  }

  /** The log-density of an error, where {@code scale} is the squared width. */
  public static Expr logStudent(Expr error, Expr scale, Expr freedom) {
    Expr spread = scale.times(freedom);
    Expr power = freedom.plus(1).div(2);
    Expr constant =
        power.logGamma().minus(freedom.div(2).logGamma()).minus(spread.times(Math.PI).log().div(2));
    return constant.minus(error.square().div(spread).plus(1).log().times(power));
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return logStudent(
        y.minus(f),
        Gaussian.noise(parameters),
        parameters.positive("freedom", 2).plus(LEAST_FREEDOM));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double freedom = learned.applyAsDouble("freedom") + LEAST_FREEDOM;
    double scale = learned.applyAsDouble("noise") + Gaussian.FLOOR;
    return new Conditional(
        f, scale * freedom / (freedom - 2), y -> cdf((y - f) / Math.sqrt(scale), freedom));
  }
}
