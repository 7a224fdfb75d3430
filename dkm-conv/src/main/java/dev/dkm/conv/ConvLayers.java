package dev.dkm.conv;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.math.Windows;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Settings;
import java.util.List;

/** The layers that need no class of their own. */
final class ConvLayers {
  private static final double FLOOR = 1e-12;

  private ConvLayers() {}

  /** Training divides by each group's own mean diagonal; prediction by one frozen at the end. */
  static Layer normalise(Settings settings) {
    double scale = settings.number("scale", 1, 1e-6, 1e6);
    return (input, context) -> normalised(input, context, scale);
  }

  private static Blocks normalised(Blocks input, LayerContext context, double scale) {
    Expr dataMean = context.frozen("mean", Sums.groupMeans(input.t()), Sums.columnMeans(input.t()));
    Expr a =
        context
            .positive("inducingScale", scale)
            .div(Sums.columnMeans(Matrices.diagonal(input.ii())).max(FLOOR).sqrt());
    Expr b = context.positive("dataScale", scale).div(dataMean.max(FLOOR).sqrt());
    return new Blocks(
        input.ii().times(a.square()), input.ti().times(a.times(b)), input.t().times(b.square()));
  }

  static Layer skip(Settings settings) {
    List<Layer> branch = settings.extensions("branch", Layer.class);
    List<Layer> shortcut = settings.extensions("shortcut", Layer.class);
    return (input, context) ->
        context
            .apply("branch", branch, input)
            .plus(context.apply("shortcut", shortcut, input))
            .times(Expr.of(0.5));
  }

  /** Over P positions, {@code t = |mean z|^2 + mean(kt - |z|^2) / P}. */
  static Blocks nystromPool(Blocks input, LayerContext context) {
    Whitened whitened = input.whiten();
    Expr residual = Windows.pool(whitened.residual()).div(input.t().shape().size());
    return new Blocks(
        input.ii(),
        Windows.pool(input.ti()),
        Sums.squaresPerRow(Windows.pool(whitened.z())).plus(residual));
  }

  /**
   * Each inducing point takes its best match in each square. The old t need not fit that, so t
   * becomes the squared length of the point in the inducing points' span with those inner products.
   */
  static Layer maxPool(Settings settings) {
    int size = settings.integer("size", 2, 1, 64);
    return (input, context) -> {
      Blocks best =
          new Blocks(input.ii(), Windows.max(input.ti(), size), Windows.max(input.t(), size));
      return new Blocks(best.ii(), best.ti(), Sums.squaresPerRow(best.whiten().z()));
    };
  }
}
