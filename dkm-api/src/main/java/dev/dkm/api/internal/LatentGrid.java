package dev.dkm.api.internal;

import dev.dkm.api.math.Densities;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Observation;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Averages over a Gaussian latent value on an even grid, which unlike Gauss-Hermite copes with
 * noise much narrower than the latent's spread.
 */
public record LatentGrid(List<Observation> observations, double mean, double variance) {
  private static final double[] GRID =
      IntStream.rangeClosed(-60, 60).mapToDouble(i -> i / 10.0).toArray();
  private static final double TOTAL = Arrays.stream(GRID).map(z -> Math.exp(-z * z / 2)).sum();
  private static final double[] WEIGHTS =
      Arrays.stream(GRID).map(z -> Math.exp(-z * z / 2) / TOTAL).toArray();

  public double average(ToDoubleFunction<ScalarLikelihood.Conditional> g) {
    double sum = 0;
    for (Observation observation : observations) {
      for (int i = 0; i < GRID.length; i++) {
        sum += observation.weight() * WEIGHTS[i] * g.applyAsDouble(observation.given(at(i)));
      }
    }
    return sum;
  }

  public double cdf(double y) {
    return average(given -> given.cdf().applyAsDouble(y));
  }

  public double logDensity(double y) {
    return Densities.logSumExp(
        observations.stream()
            .flatMapToDouble(
                observation ->
                    IntStream.range(0, GRID.length)
                        .mapToDouble(
                            i ->
                                Math.log(observation.weight() * WEIGHTS[i])
                                    + observation.logDensity(y, at(i))))
            .toArray());
  }

  private double at(int i) {
    return mean + Math.sqrt(variance) * GRID[i];
  }
}
