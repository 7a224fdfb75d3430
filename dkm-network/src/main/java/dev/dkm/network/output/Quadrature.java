package dev.dkm.network.output;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Latent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.hipparchus.analysis.integration.gauss.GaussIntegrator;
import org.hipparchus.analysis.integration.gauss.GaussIntegratorFactory;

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

  /** Each is made when it is first needed, since most models need only the first. */
  private static final Map<Integer, Rule> RULES =
      new ConcurrentHashMap<>(Map.of(0, new Rule(Matrix.filled(0, 1, 0), Matrix.filled(1, 1, 1))));

  private Quadrature() {}

  /** The rule for so many axes; for none it is one point. */
  public static Rule rule(int axes) {
    return RULES.computeIfAbsent(axes, Quadrature::product);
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
    int points = POINTS[axes - 1];
    // The library's rule is for the weight exp(-x^2).
    GaussIntegrator hermite = new GaussIntegratorFactory().hermite(points);
    int count = (int) Math.pow(points, axes);
    IntBinaryOperator place = (axis, point) -> point / (int) Math.pow(points, axis) % points;
    return new Rule(
        Matrix.of(axes, count, (k, j) -> Math.sqrt(2) * hermite.getPoint(place.applyAsInt(k, j))),
        Matrix.of(
            1,
            count,
            (i, j) ->
                IntStream.range(0, axes)
                    .mapToDouble(
                        k -> hermite.getWeight(place.applyAsInt(k, j)) / Math.sqrt(Math.PI))
                    .reduce(1, (a, b) -> a * b)));
  }
}
