package dev.dkm.examples.plugin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.function.ToDoubleFunction;

/** The logistic distribution around f, with a learned width. */
final class Logistic implements ScalarLikelihood {
  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    Expr width = parameters.positive("width", 0.2);
    Expr z = y.minus(f).div(width);
    return z.minus(z.softplus().times(2)).minus(width.log());
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double width = learned.applyAsDouble("width");
    return new Conditional(
        f, Math.pow(Math.PI * width, 2) / 3, y -> 1 / (1 + Math.exp((f - y) / width)));
  }
}
