package dev.dkm.kernels.model;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Stacks;
import java.util.List;

/** The exact DKM is the inducing-point one with every training row as a fixed inducing input. */
final class ExactLayers {
  static final String INPUT = "exact-input";
  static final String GRAM = "exact-gram";

  private ExactLayers() {}

  static InputLayer input(Settings settings) {
    List<ColumnKernel> kernel = settings.extensions("kernel", ColumnKernel.class);
    return (features, context) ->
        Stacks.input(
            kernel,
            features,
            context.initial("rows", 0, () -> Expr.of(context.sample(Integer.MAX_VALUE))),
            context);
  }

  static Layer gram(Settings settings) {
    double nu = settings.number("nu", 1, 0, Double.POSITIVE_INFINITY);
    return (input, context) -> {
      Blocks output = input;
      if (Double.isFinite(nu) && context.learnsGrams()) {
        Expr w = context.root("root", RateGroup.GRAM, input.inducingCount());
        context.penalise(Whitened.divergence(w).times(nu));
        output = input.whiten().withGram(w);
      }
      context.expose(output);
      return output;
    };
  }
}
