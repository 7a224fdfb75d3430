package dev.dkm.core.internal.builtin;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Columns;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Parameters;
import dev.dkm.core.internal.network.LayerScope;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A kernel of Gram entries, on chosen columns. One of distances, or with a length scale, gets a
 * length scale for each column.
 */
record OnColumns(Kernel kernel) implements ColumnKernel {
  private static final String LENGTH_SCALE = "lengthScale";

  @Override
  public Expr evaluate(Columns columns, Parameters parameters) {
    LayerScope scope = (LayerScope) parameters;
    KernelLayer.checkDimensions(kernel, columns.count());
    AtomicBoolean scaled = new AtomicBoolean();
    LayerScope inner =
        scope.without(
            LENGTH_SCALE,
            () -> {
              scaled.set(true);
              columns.lengthScales(LENGTH_SCALE);
            });
    // Moving both points adds the same to all three entries.
    Expr moved = Expr.of(Matrix.of(new double[] {0, 2}));
    Expr probe =
        kernel
            .evaluate(new Gram(moved.plus(0.8), moved.plus(1), moved.plus(0.7)), inner)
            .broadcastTo(moved.shape());
    boolean stationary =
        scope.holds(
            "stationary",
            () -> Expr.of(1e-12).greaterThan(Sums.total(probe.times(moved.minus(1))).abs()));
    Expr centre = stationary ? columns.centre() : Expr.of(0);
    Expr scales = stationary || scaled.get() ? columns.lengthScales(LENGTH_SCALE) : Expr.of(1);
    return kernel.evaluate(columns.gram(x -> x.minus(centre).div(scales)), inner);
  }
}
