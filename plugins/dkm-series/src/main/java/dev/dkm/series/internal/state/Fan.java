package dev.dkm.series.internal.state;

import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Densities;
import dev.dkm.api.spi.learner.Component;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * A forecast's distribution, as a rising function of a standard normal z. The averages on the plain
 * and the logarithmic scale each give a quantile, and those are averaged in turn.
 *
 * @param centre the plain scale's share of the median
 * @param width that share of its standard deviation
 * @param growth the logarithmic scale's share of the median
 * @param logWidth its standard deviation, as a logarithm
 * @param signal the share of the variance that is not noise
 */
public record Fan(double centre, double width, double growth, double logWidth, double signal)
    implements Component {

  /** How much heavier than a normal one the tails are. */
  private static final double TAIL = 0.12;

  private static final double NORM = Math.sqrt(1 + 3 * TAIL);
  private static final double FARTHEST = 1e6;

  /** Evenly spaced values of z, over which moments are summed. */
  private static final double[] GRID =
      IntStream.rangeClosed(-12, 12).mapToDouble(i -> i / 2.0).toArray();

  private static final double[] WEIGHTS =
      Densities.softmax(Arrays.stream(GRID).map(z -> -z * z / 2).toArray());

  /** The same with all doubt multiplied. Its mean stays. */
  Fan widened(double factor) {
    return new Fan(centre, width * factor, growth, logWidth * factor, signal)
        .growing(growth * lift());
  }

  /** The same, where the logarithmic scale has this share of the mean. */
  Fan growing(double mean) {
    return new Fan(centre, width, mean / lift(), logWidth, signal);
  }

  /** That of a linear function of this one's value. */
  public Fan decoded(Scaling scaling) {
    return new Fan(
        scaling.decode(centre), width * scaling.sd(), growth * scaling.sd(), logWidth, signal);
  }

  /** The quantile at a value of z. */
  double at(double z) {
    double u = tailed(z);
    return centre + width * u + growth * rise(logWidth * u);
  }

  /** The z of a quantile. */
  private double deviations(double y) {
    double low = -FARTHEST;
    double high = FARTHEST;
    double z = 0;
    for (int i = 0; i < 200; i++) {
      double excess = at(z) - y;
      low = excess <= 0 ? z : low;
      high = excess >= 0 ? z : high;
      double next = z - excess / slope(z);
      if (Math.abs(next - z) < 1e-12 || high - low < 1e-12) {
        break;
      }
      z = next > low && next < high ? next : (low + high) / 2;
    }
    return z;
  }

  @Override
  public double mean() {
    return centre + growth * lift();
  }

  @Override
  public double variance() {
    double mean = mean();
    return expected(z -> Math.pow(at(z) - mean, 2));
  }

  @Override
  public double modelVariance() {
    return signal * variance();
  }

  /** A path's noise is part of it. */
  @Override
  public double meanAt(double deviations) {
    return at(deviations);
  }

  @Override
  public double cdf(double y) {
    return Densities.normalCdf(deviations(y));
  }

  @Override
  public double logDensity(double y) {
    double z = deviations(y);
    return -(z * z + Math.log(2 * Math.PI)) / 2 - Math.log(slope(z));
  }

  private double slope(double z) {
    double u = logWidth * tailed(z);
    return (1 + 2 * TAIL * z * z)
        / Math.sqrt(1 + TAIL * z * z)
        / NORM
        * (width + growth * logWidth * rise(u) / Math.sqrt(1 + u * u));
  }

  private double lift() {
    return expected(z -> rise(logWidth * tailed(z)));
  }

  /** Of unit variance. */
  private static double tailed(double z) {
    return z * Math.sqrt(1 + TAIL * z * z) / NORM;
  }

  /** It is exp near 0, and straightens out, so that a heavy tail leaves a mean. */
  private static double rise(double u) {
    return u > 0 ? u + Math.sqrt(1 + u * u) : 1 / (Math.sqrt(1 + u * u) - u);
  }

  private static double expected(DoubleUnaryOperator function) {
    double sum = 0;
    for (int i = 0; i < GRID.length; i++) {
      sum += WEIGHTS[i] * function.applyAsDouble(GRID[i]);
    }
    return sum;
  }

  /** A guess at a series of which nothing is known. */
  public static Fan around(double mean, double sd) {
    return new Fan(mean, sd, 0, 0, 1);
  }
}
