package dev.dkm.core.internal.model;

import dev.dkm.core.internal.network.Observation;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Any scalar likelihood, averaged over a Gaussian latent value. */
record Marginal(Observation observation, double latentMean, double latentVariance)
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

  @Override
  public double mean() {
    return average(f -> observation.given(f).mean());
  }

  @Override
  public double variance() {
    return modelVariance() + average(f -> observation.given(f).variance());
  }

  @Override
  public double modelVariance() {
    double mean = mean();
    return average(f -> Math.pow(observation.given(f).mean() - mean, 2));
  }

  @Override
  public double cdf(double y) {
    return average(f -> observation.given(f).cdf().applyAsDouble(y));
  }

  @Override
  public double logDensity(double y) {
    return Mixture.logSumExp(
        IntStream.range(0, GRID.length)
            .mapToDouble(i -> Math.log(WEIGHTS[i]) + observation.logDensity(y, at(i)))
            .toArray());
  }

  private double at(int i) {
    return latentMean + Math.sqrt(latentVariance) * GRID[i];
  }

  private double average(DoubleUnaryOperator g) {
    double sum = 0;
    for (int i = 0; i < GRID.length; i++) {
      sum += WEIGHTS[i] * g.applyAsDouble(at(i));
    }
    return sum;
  }
}
