package dev.dkm.inducing;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.Sums;
import dev.dkm.api.math.Whitened;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.LayerContext;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Settings;

/**
 * Replaces {@code kii = L L'} by a learned {@code G = (L W)(L W)'}, at a cost of {@code nu KL(G ||
 * kii)}.
 */
final class GramLayer implements Layer {
  private static final int FIRST_BATCH = 64;
  private static final double RIDGE = 0.1;

  private final double nu;
  private final boolean stochastic;
  private final boolean taylor;
  private final double dataGain;
  private final boolean standardise;

  GramLayer(Settings settings) {
    nu = settings.number("nu", 1, 0, Double.POSITIVE_INFINITY);
    stochastic = settings.flag("stochastic", false);
    taylor = settings.flag("taylor", false);
    standardise = settings.flag("standardise", false);
    dataGain = settings.number("dataGain", 0, 0, 1e6);
  }

  @Override
  public Blocks apply(Blocks input, LayerContext context) {
    Whitened whitened = standardise ? Standardise.columns(input.whiten(), context) : input.whiten();
    Blocks output = input;
    if (Double.isFinite(nu) && context.learnsGrams()) {
      output = learn(whitened, input.t(), context);
    } else if (standardise) {
      int m = input.inducingCount();
      output =
          whitened.withGram(Matrices.lower(Expr.of(Matrix.of(m, m, (i, j) -> i == j ? 1 : 0))));
    }
    context.expose(output);
    return output;
  }

  private Blocks learn(Whitened whitened, Expr kt, LayerContext context) {
    Expr w = context.root("root", RateGroup.GRAM, whitened.chol().columns());
    if (dataGain > 0) {
      w =
          Matrices.product(
              Matrices.lower(
                  context.initial("start", FIRST_BATCH, () -> whitening(whitened.z(), kt))),
              w);
    }
    if (nu > 0) {
      context.penalise(
          (taylor ? taylorDivergence(whitened.chol(), w) : Whitened.divergence(w)).times(nu));
    }
    return whitened.withGram(stochastic ? regularised(whitened.chol(), w, context) : w);
  }

  /**
   * The root that whitens z, scaled so that the mean of {@code |z W|^2} is {@code dataGain} times
   * that of kt.
   */
  private Expr whitening(Expr z, Expr kt) {
    Expr moment = Sums.cross(z, z).div(Sums.rows(z));
    Expr ridge = Sums.columnMeans(Matrices.diagonal(moment)).times(RIDGE).max(1e-12);
    Expr inverse = Matrices.invertLower(Matrices.cholesky(Matrices.addDiagonal(moment, ridge)));
    Expr root = Matrices.cholesky(Sums.cross(inverse, inverse));
    Expr energy = Sums.total(Matrices.product(moment, root).times(root)).max(1e-12);
    return root.times(Sums.columnMeans(kt).times(dataGain).div(energy).sqrt());
  }

  /** {@code |inverse(G) K - I|^2 / 4}. */
  private static Expr taylorDivergence(Expr chol, Expr w) {
    Expr inverse = Matrices.invertLower(Matrices.product(chol, w));
    Expr ratio = Matrices.product(Sums.cross(inverse, inverse), Matrices.outer(chol));
    return Sums.total(Matrices.addDiagonal(ratio, Expr.of(-1)).square()).div(4);
  }

  /**
   * The whitened root of G plus a ridge; in training G is a Wishart draw of a quarter of its rank.
   */
  private static Expr regularised(Expr chol, Expr w, LayerContext context) {
    Expr root = Matrices.product(chol, w);
    if (context.isTraining()) {
      int rank = (w.columns() + 3) / 4;
      root =
          Matrices.product(
              root, context.noise("wishart", Shape.shared(w.columns(), rank)).div(Math.sqrt(rank)));
    }
    return Matrices.product(
        Matrices.invertLower(chol),
        Matrices.cholesky(Matrices.addDiagonal(Matrices.outer(root), Expr.of(RIDGE))));
  }
}
