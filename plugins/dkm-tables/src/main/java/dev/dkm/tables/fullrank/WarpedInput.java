package dev.dkm.tables.fullrank;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Settings;

/** Another input layer, on the warps of the columns. */
record WarpedInput(InputLayer inner) implements InputLayer {
  static WarpedInput of(Settings settings) {
    return new WarpedInput(settings.extension("input", InputLayer.class, "exact-input"));
  }

  @Override
  public Blocks apply(Expr features, LayerContext context) {

    Expr row = Matrices.reshape(features, Shape.row(features.shape().size()));
    Warp warp = new Warp(row.columns(), context.scope("warp"), true);
    Blocks blocks = inner.apply(warp.mixed(row), context.through(warp::mixed));
    // A bound would pay for this variance by giving up the whole fit, so only predictions carry it.
    return context.isTraining()
        ? blocks
        : new Blocks(
            blocks.ii(),
            blocks.ti(),
            blocks.t().plus(warp.beyond(row, Expr.of(1 / Math.sqrt(warp.groups())))));
  }
}
