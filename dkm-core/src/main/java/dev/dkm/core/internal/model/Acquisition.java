package dev.dkm.core.internal.model;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.network.Leaf;
import dev.dkm.core.internal.output.Densities;
import dev.dkm.engine.graph.ScalarFormula;
import java.util.List;

/** What measuring a row is worth. */
record Acquisition(int direction, double best) {
  private static final Expr Z = Leaf.Data.TARGETS.expr(Shape.SCALAR);

  /** Below this, the two terms of the improvement cancel and its asymptote takes over. */
  private static final double FAR = -30;

  /**
   * The logarithm of {@code z Phi(z) + phi(z)}, with Phi taken out so that nothing underflows
   * (Ament et al. 2023).
   */
  private static final ScalarFormula LOG_IMPROVEMENT =
      new ScalarFormula(logImprovement(), List.of(Z), leaf -> Double.NaN);

  /**
   * The logarithm of the expected improvement on the best; with no direction, of the standard
   * deviation.
   */
  double logValue(double mean, double sd) {
    double spread = Math.max(sd, Double.MIN_NORMAL + 1e-12 * Math.abs(mean));
    return Math.log(spread)
        + (direction == 0 ? 0 : LOG_IMPROVEMENT.at(direction * (mean - best) / spread));
  }

  /** After a row has been chosen, and is believed to have its mean. */
  Acquisition after(double mean) {
    return direction * (mean - best) > 0 ? new Acquisition(direction, mean) : this;
  }

  private static Expr logImprovement() {
    Expr logBell = Densities.logNormal(Z.square(), Expr.of(1));
    Expr logCdf = Z.logNormalCdf();
    return Z.minus(FAR)
        .select(
            logBell.minus(logCdf).exp().plus(Z).log().plus(logCdf),
            logBell.minus(Z.square().plus(3).log()));
  }
}
