package dev.dkm.core.internal.network;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Gauss-Hermite quadrature for expectations under a Gaussian. */
public final class Quadrature {
  private static final int POINTS = 24;
  private static final double[] NODES = nodes();
  private static final Matrix WEIGHTS =
      Matrix.of(1, POINTS, (i, j) -> 1 / (POINTS * Math.pow(hermite(POINTS - 1, NODES[j]), 2)));

  private Quadrature() {}

  /** {@code E g(f)} for each row, where f has this mean and variance. */
  public static Expr expectation(Expr mean, Expr variance, UnaryOperator<Expr> g) {
    Expr f = mean.plus(variance.max(1e-12).sqrt().times(Expr.of(Matrix.of(NODES))));
    return Sums.perRow(g.apply(f).times(Expr.of(WEIGHTS)));
  }

  /** The Hermite polynomial that is orthonormal under the standard normal. */
  private static double hermite(int degree, double x) {
    double previous = 0;
    double current = 1;
    for (int k = 0; k < degree; k++) {
      double next = (x * current - Math.sqrt(k) * previous) / Math.sqrt(k + 1);
      previous = current;
      current = next;
    }
    return current;
  }

  /** Its roots, by Newton's method from each change of sign on a grid. */
  private static double[] nodes() {
    return IntStream.range(-200, 200)
        .mapToDouble(i -> i / 20.0)
        .filter(x -> hermite(POINTS, x) * hermite(POINTS, x + 0.05) < 0)
        .map(
            start -> {
              double x = start;
              for (int i = 0; i < 8; i++) {
                x -= hermite(POINTS, x) / (Math.sqrt(POINTS) * hermite(POINTS - 1, x));
              }
              return x;
            })
        .toArray();
  }
}
