package dev.dkm.kernels.likelihood;

import dev.dkm.api.Task;
import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Schema;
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

  /** The image presets' rates are set for softmax. */
  @Override
  public boolean isUsualFor(Schema schema) {
    return takes(schema);
  }

  static boolean takes(Schema schema) {
    return schema.task() == Task.CLASSIFICATION && schema.outputs() == 2 && !schema.spatial();
  }
}
