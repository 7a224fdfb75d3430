package dev.dkm.core.internal.blend;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Range;
import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.math.Densities;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Component;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.hipparchus.analysis.solvers.BrentSolver;

/**
 * The members' distributions in equal parts, carried into the target's units. Whatever lies outside
 * its range counts as at the nearer end, except in the density.
 */
public record Mixture(
    List<Component> parts,
    Scaling scaling,
    boolean log,
    ScalarLikelihood.Support support,
    Range<Double> range)
    implements Estimate {

  static final Range<Double> ANY = Range.closed(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  /** A quantile's accuracy, in standard deviations. */
  private static final double ACCURACY = 1e-12;

  /** By tail and probability, since a blend asks for the same few in every row. */
  private static final LoadingCache<List<Double>, Double> STANDARD_QUANTILES =
      CacheBuilder.newBuilder()
          .maximumSize(256)
          .build(
              CacheLoader.from(
                  key ->
                      new Mixture(
                              List.of(new NormalOrStudent(0, 1, 0, key.get(0))),
                              Scaling.NONE,
                              false,
                              ScalarLikelihood.Support.REAL,
                              ANY)
                          .root(key.get(1))));

  @Override
  public double mean() {
    return kept(average(this::meanOf));
  }

  @Override
  public double sd() {
    return spread(Component::variance);
  }

  @Override
  public String toString() {
    return mean() + " with sd " + sd();
  }

  @Override
  public double modelSd() {
    return spread(Component::modelVariance);
  }

  @Override
  public double cdf(double value) {
    if ((log && value <= 0) || value < range.lowerEndpoint()) {
      return 0;
    }
    if (value >= range.upperEndpoint()) {
      return 1;
    }
    double y = encode(value);
    return average(part -> part.cdf(y));
  }

  @Override
  public double logDensity(double value) {
    if (log && value <= 0) {
      return Double.NEGATIVE_INFINITY;
    }
    return rawLogDensity(encode(value)) - Math.log(scaling.sd()) - (log ? Math.log(value) : 0);
  }

  @Override
  public double quantile(double probability) {
    if (!(probability > 0 && probability < 1)) {
      throw new InputException("The probability is %s; give one between 0 and 1.", probability);
    }
    double y =
        parts.size() == 1 && parts.get(0) instanceof NormalOrStudent only
            ? only.mean()
                + Math.sqrt(only.variance())
                    * STANDARD_QUANTILES.getUnchecked(List.of(only.tail(), probability))
            : root(probability);
    // The root of a count's distribution function is the step at a whole number.
    return kept(
        support == ScalarLikelihood.Support.COUNTS
            ? Math.max(0, Math.rint(y))
            : log ? Math.exp(scaling.decode(y)) : scaling.decode(y));
  }

  /**
   * Where the distribution function reaches a probability, inside a bracket that Chebyshev's
   * inequality gives.
   */
  private double root(double probability) {
    boolean counts = support == ScalarLikelihood.Support.COUNTS;
    double centre = average(Component::mean);
    double sd = Math.sqrt(average(part -> part.variance() + Math.pow(part.mean() - centre, 2)));
    double low = centre - sd / Math.sqrt(probability) - (counts ? 1 : 0);
    double high = centre + sd / Math.sqrt(1 - probability);
    low =
        counts || support == ScalarLikelihood.Support.REAL ? low : Math.max(low, Double.MIN_NORMAL);
    high = support == ScalarLikelihood.Support.UNIT ? Math.min(high, Math.nextDown(1.0)) : high;
    DoubleUnaryOperator excess = y -> average(part -> part.cdf(y)) - probability;
    if (!(low < high && excess.applyAsDouble(low) < 0)) {
      return low;
    }
    return excess.applyAsDouble(high) <= 0
        ? high
        : new BrentSolver(Math.ulp(1.0), counts ? 0.1 : ACCURACY * sd, 0)
            .solve(
                Integer.MAX_VALUE,
                excess::applyAsDouble,
                low,
                high,
                centre > low && centre < high ? centre : (low + high) / 2);
  }

  /** The noiseless function, so many standard deviations from the mean of one of the parts. */
  public double draw(int index, double deviations) {
    Component part = part(index);
    return kept(
        meanOf(
            new NormalOrStudent(
                part.meanAt(deviations), log ? part.variance() - part.modelVariance() : 0, 0, 0)));
  }

  /** A row with stand-ins may have fewer parts than its neighbours. */
  public Component part(int index) {
    return parts.get(index % parts.size());
  }

  private double kept(double value) {
    return Math.max(range.lowerEndpoint(), Math.min(range.upperEndpoint(), value));
  }

  private double encode(double value) {
    return scaling.encode(log ? Math.log(value) : value);
  }

  private double rawLogDensity(double y) {
    return Densities.logSumExp(parts.stream().mapToDouble(part -> part.logDensity(y)).toArray())
        - Math.log(parts.size());
  }

  /**
   * Under a logarithm the parts are Gaussian, so their moments are the log-normal's. Far from the
   * data its mean is owed to a tail that the data says nothing of, so it is held to one standard
   * deviation above the median.
   */
  private double meanOf(Component part) {
    double mean = scaling.decode(part.mean());
    double variance = part.variance() * scaling.sd() * scaling.sd();
    return log ? Math.exp(mean + Math.min(variance / 2, Math.sqrt(variance))) : mean;
  }

  private double spread(ToDoubleFunction<Component> variance) {
    double mean = average(this::meanOf);
    double unit = log ? mean : scaling.sd();
    return unit
        * Math.sqrt(
            average(
                part -> {
                  double own = meanOf(part) / unit;
                  double within =
                      log
                          ? own
                              * own
                              * Math.expm1(
                                  variance.applyAsDouble(part) * scaling.sd() * scaling.sd())
                          : variance.applyAsDouble(part);
                  return within + Math.pow(own - mean / unit, 2);
                }));
  }

  private double average(ToDoubleFunction<Component> value) {
    double sum = 0;
    for (Component part : parts) {
      sum += value.applyAsDouble(part);
    }
    return sum / parts.size();
  }
}
