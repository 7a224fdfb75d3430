package dev.dkm.conv;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;

/**
 * With D offsets d: {@code ii = sum of C_d kii C_d' / D}, and {@code ti(r) = sum of kti(r + d) C_d'
 * / D}.
 */
final class Conv implements Layer {
  private final ConvSettings window;
  private final double centring;

  Conv(Settings settings) {
    window = ConvSettings.of(settings);
    centring = settings.number("centring", 0, 0, 1);
  }

  /**
   * Takes a share of each tap's mean weight away. Below 1 that only reparametrises C: a kernel's
   * values have a large common part, and the weights that pass it on start small and move slowly.
   */
  private Expr centred(Expr weights, int in) {
    Expr taps = Matrices.reshape(weights, Shape.shared(weights.shape().size() / in, in));
    return Matrices.reshape(taps.minus(Sums.perRow(taps).times(centring / in)), weights.shape());
  }

  @Override
  public Blocks apply(Blocks input, LayerContext context) {
    int in = input.inducingCount();
    int out = window.inducing();
    int taps = window.taps();
    Expr learned =
        context.matrix(
            "mixing",
            RateGroup.MIXING,
            random -> Matrix.of(out, taps * in, (i, j) -> random.nextGaussian()));
    Expr raw = centring == 0 ? learned : centred(learned, in);
    // C is raw / sqrt(in). The small matrices take the scale, which spares passes over raw.
    Expr spread = Matrices.product(Matrices.reshape(raw, Shape.shared(out * taps, in)), input.ii());
    Expr ii =
        Matrices.product(Matrices.reshape(spread, raw.shape()), Matrices.transpose(raw))
            .div((double) taps * in);
    return window.slide(ii, input.ti(), raw.div(taps * Math.sqrt(in)), input.t());
  }
}
