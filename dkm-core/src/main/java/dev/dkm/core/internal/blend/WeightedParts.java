package dev.dkm.core.internal.blend;

import dev.dkm.api.math.Densities;
import dev.dkm.api.spi.learner.Component;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A mixture of distributions whose latent values cannot be averaged, since each means something
 * else.
 *
 * @param shares add up to 1
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes it.
record WeightedParts(List<Component> parts, double[] shares) implements Component {
  @Override
  public double mean() {
    return average(Component::mean);
  }

  @Override
  public double variance() {
    return spread(Component::variance);
  }

  @Override
  public double modelVariance() {
    return spread(Component::modelVariance);
  }

  @Override
  public double meanAt(double deviations) {
    return mean() + deviations * Math.sqrt(modelVariance());
  }

  @Override
  public double cdf(double y) {
    return average(part -> part.cdf(y));
  }

  @Override
  public double logDensity(double y) {
    return logDensity(parts.stream().mapToDouble(part -> part.logDensity(y)).toArray(), shares);
  }

  /** Given each part's. */
  static double logDensity(double[] each, double[] shares) {
    return Densities.logSumExp(
        IntStream.range(0, each.length)
            .mapToDouble(part -> Math.log(shares[part]) + each[part])
            .toArray());
  }

  private double spread(ToDoubleFunction<Component> within) {
    double mean = mean();
    return average(part -> within.applyAsDouble(part) + Math.pow(part.mean() - mean, 2));
  }

  private double average(ToDoubleFunction<Component> value) {
    return IntStream.range(0, shares.length)
        .mapToDouble(part -> shares[part] * value.applyAsDouble(parts.get(part)))
        .sum();
  }
}
