package dev.dkm.kernels.likelihood;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Sums;
import dev.dkm.api.spi.Parameters;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Ordered classes, with {@code P(y <= k) = 1 / (1 + exp(f - cut k))}. The first cut is 0, and the
 * gaps to the others are learned.
 */
final class Ordinal implements ScalarLikelihood {
  @Override
  public Support support() {
    return Support.ORDERED;
  }

  @Override
  public Map<String, Double> start(double[] y) {
    double[] cuts =
        IntStream.range(0, (int) Math.max(1, Arrays.stream(y).max().orElse(1)))
            .mapToDouble(
                k -> {
                  double below = Arrays.stream(y).filter(label -> label <= k).count() + 0.5;
                  return Math.log(below / (y.length + 1 - below));
                })
            .toArray();
    Map<String, Double> starts = new HashMap<>(Map.of("f", -cuts[0]));
    IntStream.range(1, cuts.length)
        .forEach(k -> starts.put(gap(k - 1), Math.max(0.05, cuts[k] - cuts[k - 1])));
    return starts;
  }

  @Override
  public Expr logDensity(Expr y, Expr f, Parameters parameters) {
    int inner = Math.max(1, parameters.classes() - 2);
    Expr gaps = parameters.positives("gaps", DoubleStream.generate(() -> 1).limit(inner).toArray());
    Expr past = y.minus(Expr.of(Matrix.of(1, inner, (i, j) -> j)));
    Expr upper = Sums.perRow(past.greaterThan(Expr.of(0.5)).times(gaps));
    Expr lower = Sums.perRow(past.greaterThan(Expr.of(1.5)).times(gaps));
    Expr hasUpper = Expr.of(parameters.classes() - 1.5).greaterThan(y);
    Expr hasLower = y.greaterThan(Expr.of(0.5));
    Expr between = lower.minus(upper).exp().times(hasUpper.times(hasLower)).negate().plus(1).log();
    return between
        .minus(f.minus(upper).softplus().times(hasUpper))
        .minus(lower.minus(f).softplus().times(hasLower));
  }

  @Override
  public Conditional given(double f, ToDoubleFunction<String> learned) {
    double[] below = new double[(int) learned.applyAsDouble("classes") - 1];
    double cut = 0;
    double mean = 0;
    double square = 0;
    for (int k = 0; k < below.length; k++) {
      cut += k == 0 ? 0 : learned.applyAsDouble(gap(k - 1));
      below[k] = 1 / (1 + Math.exp(f - cut));
      mean += 1 - below[k];
      square += (2 * k + 1) * (1 - below[k]);
    }
    return new Conditional(
        mean, square - mean * mean, y -> y < 0 ? 0 : y >= below.length ? 1 : below[(int) y]);
  }

  private static String gap(int index) {
    return "gaps[" + index + "]";
  }
}
