package dev.dkm.conv;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Windows;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.Settings;

/**
 * Inner products of whitened patches. The inducing patches are the leading axes of the whitened
 * space, with both signs, and stay fixed.
 */
final class WhitenedPatches implements InputLayer {
  private static final int IMAGES = 2048;

  /** Added to each eigenvalue, so that faint directions are not blown up into noise. */
  private static final double RIDGE = 5e-4;

  private final int size;
  private final int stride;
  private final int mostAxes;

  /** Added to t, so that a kernel does not normalise flat patches into noise. */
  private final double floor;

  WhitenedPatches(Settings settings) {
    size = settings.integer("size", 2, 1, 31);
    stride = settings.integer("stride", 1, 1, 31);
    mostAxes = settings.integer("inducing", 32, 2, 4096) / 2;
    floor = settings.number("floor", 1, 0, 1e6);
  }

  @Override
  public Blocks apply(Expr features, LayerContext context) {
    Expr patches = Windows.patches(PatchInput.standardised(features, context), size, stride);
    int axes = Math.min(mostAxes, patches.columns());
    Expr whitener = whitener(patches, axes, RIDGE, context);
    Expr signs = Expr.of(Matrix.of(2 * axes, axes, (i, j) -> i == j ? 1 : i == axes + j ? -1 : 0));
    Expr ti = Matrices.product(patches, Matrices.transpose(Matrices.product(signs, whitener)));
    return new Blocks(Matrices.outer(signs), ti, Sums.squaresPerRow(ti).div(2).plus(floor));
  }

  /** The leading axes of some patches, a row each, scaled to unit variance along them. */
  static Expr whitener(Expr patches, int axes, double ridge, LayerContext context) {
    return context.initial(
        "whitener",
        IMAGES,
        () -> {
          Expr moment = Sums.cross(patches, patches).div(Sums.rows(patches));
          Expr vectors = Matrices.eigenvectors(moment, axes);
          return vectors.div(
              Sums.perRow(Matrices.product(vectors, moment).times(vectors))
                  .max(0)
                  .plus(ridge)
                  .sqrt());
        });
  }
}
