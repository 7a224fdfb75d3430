package dev.dkm.kernels.kernel;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Settings;
import dev.dkm.api.spi.Stacks;

/** {@code variance * (k + nugget * I) + bias}, and optionally a learned multiple of the input. */
final class KernelLayer implements Layer {
  private final Kernel kernel;
  private final boolean linear;
  private final boolean scaled;
  private final double bias;
  private final double nugget;
  private final double offset;

  KernelLayer(Settings settings) {
    kernel = settings.extension("kernel", Kernel.class, "rbf");
    linear = settings.flag("linear", false);
    scaled = settings.flag("scaled", true);
    bias = settings.number("bias", 0.1, 0, 1e6);
    nugget = settings.number("nugget", 1e-6, 0, 1);
    offset =
        settings.number(
            "offset", settings.flag("lift", false) && kernel.isDirectional() ? 1 : 0, 0, 1e6);
  }

  @Override
  public Blocks apply(Blocks input, LayerContext context) {
    Stacks.checkDimensions(kernel, context.dimensions(input) + (offset > 0 ? 1L : 0));
    // A layer above that standardises cancels the variance, whose gradient can cost a whole pass.
    Expr variance = scaled ? context.positive("variance", 1) : Expr.of(1);
    return input
        .map(
            gram -> {
              Expr k =
                  kernel.evaluate(offset(gram, context), context.scope("kernel")).times(variance);
              Expr shifted = bias > 0 ? k.plus(context.positive("bias", bias)) : k;
              return linear
                  ? shifted.plus(gram.xy().times(context.positive("linear", Math.exp(-1))))
                  : shifted;
            })
        .plusDiagonal(variance.times(nugget));
  }

  /** The Gram entries of points that have one more feature, the same for all. */
  private Gram offset(Gram gram, LayerContext context) {
    if (offset == 0) {
      return gram;
    }
    Expr constant = context.positive("offset", offset);
    return new Gram(gram.xy().plus(constant), gram.xx().plus(constant), gram.yy().plus(constant));
  }
}
