package dev.dkm.inducing;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;

/**
 * Standardises {@code z = kti inverse(L')}, and gives the blocks of those points in the inducing
 * points' span: {@code ti = z L'} and {@code t = |z|^2}.
 */
record Standardise(double scale) implements Layer {
  private static final double LEAST_VARIANCE = 1e-8;

  @Override
  public Blocks apply(Blocks input, LayerContext context) {
    Whitened whitened = columns(input.whiten(), context);
    Expr z = whitened.z().times(scale);
    return new Blocks(
        input.ii(),
        Matrices.product(z, Matrices.transpose(whitened.chol())),
        Sums.squaresPerRow(z));
  }

  /**
   * Gives each column of z unit variance and a learned mean. A kernel's values share a large
   * constant part, which would otherwise drown the part that tells examples apart.
   */
  static Whitened columns(Whitened input, LayerContext context) {
    Expr z = input.z();
    Expr centred = z.minus(context.frozen("mean", Sums.groupMeans(z), Sums.columnMeans(z)));
    Expr square = centred.square();
    Expr variance = context.frozen("variance", Sums.groupMeans(square), Sums.columnMeans(square));
    Expr shift =
        context.matrix("shift", RateGroup.HYPER, random -> Matrix.filled(1, z.columns(), 0));
    return new Whitened(
        input.chol(),
        centred.div(variance.plus(LEAST_VARIANCE).sqrt()).plus(shift),
        input.residual());
  }
}
