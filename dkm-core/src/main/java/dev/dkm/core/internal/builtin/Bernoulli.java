package dev.dkm.core.internal.builtin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.function.ToDoubleFunction;

/** {@code p(1 | f) = 1 / (1 + exp(-f))}. */
final class Bernoulli implements ScalarLikelihood {
  @Override
  public Support support() {
    return Support.BINARY;
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    return f.times(y).minus(f.softplus());
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double p = 1 / (1 + Math.exp(-f));
    return new Conditional(p, p * (1 - p), y -> y < 0 ? 0 : y < 1 ? 1 - p : 1);
  }
}
