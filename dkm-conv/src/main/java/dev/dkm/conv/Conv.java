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
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * With D offsets d: {@code ii = sum of C_d kii C_d' / D}, and {@code ti(r) = sum of kti(r + d) C_d'
 * / D}.
 */
final class Conv implements Layer {
  private final ConvSettings window;
  private final double centring;
  private final boolean identity;

  /** Whether the window is one line high. */
  private final boolean line;

  Conv(Settings settings) {
    window = ConvSettings.of(settings);
    centring = settings.number("centring", 0, 0, 1);
    identity = settings.flag("identity", false);
    line = settings.flag("line", false);
  }

  private int taps() {
    return line ? window.size() : window.taps();
  }

  /**
   * Random weights; with {@code identity}, the first outputs copy the inputs at the centre, with
   * weights of the same length.
   */
  private Matrix start(int in, RandomGenerator random) {
    int taps = taps();
    return Matrix.of(
        window.inducing(),
        taps * in,
        (i, j) -> {
          if (identity && i < in) {
            return j == taps / 2 * in + i ? Math.sqrt((double) taps * in) : 0;
          }
          return random.nextGaussian();
        });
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

    int taps = taps();
    Expr learned = context.matrix("mixing", RateGroup.MIXING, random -> start(in, random));
    Expr raw = centring == 0 ? learned : centred(learned, in);
    // C is raw / sqrt(in). The small matrices take the scale, which spares passes over raw.
    Expr ii = Matrices.congruence(raw, input.ii()).div((double) taps * in);
    Expr filters = raw.div(taps * Math.sqrt(in));
    int above = window.size() / 2 * taps * in;
    return window.slide(
        ii,
        input.ti(),
        line
            ? Matrices.sumColumns(
                filters,
                IntStream.range(above, above + taps * in).boxed().toList(),
                window.taps() * in)
            : filters,
        input.t());
  }
}
