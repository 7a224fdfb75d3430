package dev.dkm.core.internal.output;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Latent;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Gauss-Hermite quadrature for expectations under independent Gaussians. */
public final class Quadrature {
  /** Points along each axis, for one to four latent functions. */
  private static final int[] POINTS = {24, 12, 6, 4};

  static final int MOST_LATENTS = POINTS.length;

  /**
   * Points of the standard normal.
   *
   * @param nodes a row for each axis, and a column for each point
   * @param weights one row
   */
  public record Rule(Matrix nodes, Matrix weights) {}

  private static final List<Rule> RULES =
      IntStream.rangeClosed(0, MOST_LATENTS).mapToObj(Quadrature::product).toList();

  private Quadrature() {}

  /** The rule for so many axes; for none it is one point. */
  public static Rule rule(int axes) {
    return RULES.get(axes);
  }

  /** {@code E g(f)} for each row, where f has a value for each latent function. */
  public static Expr expectation(List<Latent> latents, Function<List<Expr>, Expr> g) {
    Rule rule = rule(latents.size());
    return Sums.perRow(
        g.apply(points(latents, k -> Expr.of(Matrix.of(rule.nodes().row(k)))))
            .times(Expr.of(rule.weights())));
  }

  /** The same, where g must have one point at a time. */
  static Expr pointByPoint(List<Latent> latents, Function<List<Expr>, Expr> g) {
    Rule rule = rule(latents.size());
    return IntStream.range(0, rule.weights().columns())
        .mapToObj(
            j ->
                g.apply(points(latents, k -> Expr.of(rule.nodes().get(k, j))))
                    .times(rule.weights().get(0, j)))
        .reduce(Expr::plus)
        .orElseThrow();
  }

  private static List<Expr> points(List<Latent> latents, IntFunction<Expr> standard) {
    return IntStream.range(0, latents.size())
        .mapToObj(
            k ->
                latents
                    .get(k)
                    .mean()
                    .plus(latents.get(k).variance().max(1e-12).sqrt().times(standard.apply(k))))
        .toList();
  }

  private static Rule product(int axes) {
    int points = POINTS[Math.max(0, axes - 1)];
    double[] roots = roots(points);
    int count = (int) Math.pow(points, axes);
    Matrix nodes = Matrix.of(axes, count, (k, j) -> roots[j / (int) Math.pow(points, k) % points]);
    return new Rule(
        nodes,
        Matrix.of(
            1,
            count,
            (i, j) ->
                IntStream.range(0, axes)
                    .mapToDouble(
                        k -> 1 / (points * Math.pow(hermite(points - 1, nodes.get(k, j)), 2)))
                    .reduce(1, (a, b) -> a * b)));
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
  private static double[] roots(int degree) {
    return IntStream.range(-200, 200)
        .mapToDouble(i -> i / 20.0)
        .filter(x -> hermite(degree, x) * hermite(degree, x + 0.05) < 0)
        .map(
            start -> {
              double x = start;
              for (int i = 0; i < 8; i++) {
                x -= hermite(degree, x) / (Math.sqrt(degree) * hermite(degree - 1, x));
              }
              return x;
            })
        .toArray();
  }
}
