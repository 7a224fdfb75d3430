package dev.dkm.examples.plugin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Parameters;

/** {@code 1 / (1 + r^2)}. */
final class Cauchy implements Kernel {
  @Override
  public Expr evaluate(Gram gram, Parameters parameters) {
    Expr scale = parameters.positive("lengthScale", 1);
    return gram.squaredDistance().div(scale.square()).plus(1).reciprocal();
  }
}
