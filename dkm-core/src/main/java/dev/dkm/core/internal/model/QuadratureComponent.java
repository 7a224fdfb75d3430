package dev.dkm.core.internal.model;

import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.output.TrainedLikelihood;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Any scalar likelihood, averaged over its Gaussian latent values. */
record QuadratureComponent(List<Point> points, double latentMean, double latentVariance)
    implements Component {
  /**
   * An even grid, which unlike Gauss-Hermite copes with noise much narrower than the latent's
   * spread.
   */
  private static final double[] GRID =
      IntStream.rangeClosed(-60, 60).mapToDouble(i -> i / 10.0).toArray();

  private static final double TOTAL = Arrays.stream(GRID).map(z -> Math.exp(-z * z / 2)).sum();
  private static final double[] WEIGHTS =
      Arrays.stream(GRID).map(z -> Math.exp(-z * z / 2) / TOTAL).toArray();

  /** The likelihood at some values of the further latent functions, and their weight. */
  record Point(double weight, TrainedLikelihood likelihood) {}

  @Override
  public double mean() {
    return average(ScalarLikelihood.Conditional::mean);
  }

  @Override
  public double variance() {
    return modelVariance() + average(ScalarLikelihood.Conditional::variance);
  }

  @Override
  public double modelVariance() {
    double mean = mean();
    return average(given -> Math.pow(given.mean() - mean, 2));
  }

  @Override
  public double cdf(double y) {
    return average(given -> given.cdf().applyAsDouble(y));
  }

  @Override
  public double logDensity(double y) {
    return Mixture.logSumExp(
        points.stream()
            .flatMapToDouble(
                point ->
                    IntStream.range(0, GRID.length)
                        .mapToDouble(
                            i ->
                                Math.log(point.weight * WEIGHTS[i])
                                    + point.likelihood.logDensity(y, at(i))))
            .toArray());
  }

  @Override
  public double meanAt(double deviations) {
    return points.stream()
        .mapToDouble(
            point ->
                point.weight
                    * point
                        .likelihood
                        .given(latentMean + Math.sqrt(latentVariance) * deviations)
                        .mean())
        .sum();
  }

  private double at(int i) {
    return latentMean + Math.sqrt(latentVariance) * GRID[i];
  }

  private double average(ToDoubleFunction<ScalarLikelihood.Conditional> g) {
    double sum = 0;
    for (Point point : points) {
      for (int i = 0; i < GRID.length; i++) {
        sum += point.weight * WEIGHTS[i] * g.applyAsDouble(point.likelihood.given(at(i)));
      }
    }
    return sum;
  }
}
