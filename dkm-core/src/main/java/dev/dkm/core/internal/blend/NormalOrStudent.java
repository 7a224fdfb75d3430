package dev.dkm.core.internal.blend;

import dev.dkm.api.math.Densities;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.learner.Component;
import dev.dkm.engine.Program;
import dev.dkm.engine.graph.ScalarFormula;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.distribution.continuous.TDistribution;

/**
 * A Gaussian, or a Student-t of the same variance where {@code tail}, one over its degrees of
 * freedom, is not 0.
 */
record NormalOrStudent(double mean, double variance, double modelVariance, double tail)
    implements Component {
  private static final List<Expr> ARGUMENTS =
      Stream.generate(() -> Program.input("argument", Shape.SCALAR)).limit(3).toList();
  private static final ScalarFormula NORMAL =
      formula(Densities.logNormal(ARGUMENTS.get(0).square(), ARGUMENTS.get(1)));
  private static final ScalarFormula STUDENT =
      formula(Densities.logStudent(ARGUMENTS.get(0), ARGUMENTS.get(1), ARGUMENTS.get(2)));

  /** The Gaussian with the mean and variances of a mixture in equal parts. */
  static NormalOrStudent matching(List<Component> parts) {
    double mean = parts.stream().mapToDouble(Component::mean).average().orElseThrow();
    ToDoubleFunction<ToDoubleFunction<Component>> spread =
        within ->
            parts.stream()
                .mapToDouble(part -> within.applyAsDouble(part) + Math.pow(part.mean() - mean, 2))
                .average()
                .orElseThrow();
    return new NormalOrStudent(
        mean,
        spread.applyAsDouble(Component::variance),
        spread.applyAsDouble(Component::modelVariance),
        0);
  }

  @Override
  public double cdf(double y) {
    double z = (y - mean) / Math.sqrt(scale());
    return tail == 0
        ? Densities.normalCdf(z)
        : new TDistribution(1 / tail).cumulativeProbability(z);
  }

  @Override
  public double logDensity(double y) {
    return (tail == 0 ? NORMAL : STUDENT).at(y - mean, scale(), 1 / tail);
  }

  @Override
  public double meanAt(double deviations) {
    return mean + deviations * Math.sqrt(modelVariance);
  }

  private double scale() {
    return variance * (1 - 2 * tail);
  }

  private static ScalarFormula formula(Expr density) {
    return new ScalarFormula(density, ARGUMENTS, leaf -> Double.NaN);
  }
}
