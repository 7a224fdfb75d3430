package dev.dkm.conv;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;

/** Inner products of each window of the image with learned patches. */
final class PatchInput implements InputLayer {
  private static final int MOST_ZCA_VALUES = 3072;

  private final ConvSettings window;
  private final boolean standardise;
  private final boolean zca;

  PatchInput(Settings settings) {
    window = ConvSettings.of(settings);
    standardise = settings.flag("standardise", true);
    zca = settings.flag("zca", false);
  }

  @Override
  public Blocks apply(Expr features, LayerContext context) {
    Expr scaled = standardise ? standardised(features, context) : features;
    Expr image = zca ? whitened(scaled, context) : scaled;
    int d = window.taps() * image.columns();
    Expr patches =
        context.matrix(
            "patches",
            RateGroup.MIXING,
            random -> Matrix.of(window.inducing(), d, (i, j) -> random.nextGaussian()));
    return window.slide(
        Matrices.outer(patches).div(d),
        image,
        patches.div(d),
        Sums.squaresPerRow(image).div(image.columns()));
  }

  /** Each channel with zero mean and unit variance over the training images. */
  static Expr standardised(Expr image, LayerContext context) {
    Expr centred = image.minus(context.initial("mean", 2048, () -> Sums.columnMeans(image)));
    return centred.div(
        context.initial("sd", 2048, () -> Sums.columnMeans(centred.square()).sqrt().max(1e-3)));
  }

  /** ZCA, with a tenth of the mean eigenvalue added to each, rescaled to unit mean variance. */
  private static Expr whitened(Expr image, LayerContext context) {
    int size = image.shape().size();
    if (size > MOST_ZCA_VALUES) {
      throw new InputException(
          "ZCA takes at most %d values an image, and these have %d; turn it off, or shrink the"
              + " images.",
          MOST_ZCA_VALUES, size);
    }
    Expr flat = Matrices.reshape(image, Shape.row(size));
    Expr centred = flat.minus(context.initial("zcaMean", 16_384, () -> Sums.columnMeans(flat)));
    Expr transform =
        context.initial(
            "zca",
            16_384,
            () ->
                Matrices.mapEigenvalues(
                    Sums.cross(centred, centred).div(Sums.rows(centred)),
                    values -> {
                      Expr damped =
                          values.max(0).plus(Sums.total(values).times(0.1 / size).max(1e-12));
                      return damped
                          .times(Sums.total(values.div(damped)).div(size).max(1e-12))
                          .sqrt()
                          .reciprocal();
                    }));
    return Matrices.reshape(Matrices.product(centred, transform), image.shape());
  }
}
