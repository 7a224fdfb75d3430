package dev.dkm.core.internal.model;

import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.core.internal.preprocess.Scaling;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The members' distributions in equal parts, carried into the target's units. */
record Mixture(
    List<Component> parts, Scaling scaling, boolean log, ScalarLikelihood.Support support)
    implements Estimate {
  static double logSumExp(double[] terms) {
    double max = Arrays.stream(terms).max().orElseThrow();
    return Double.isInfinite(max)
        ? max
        : max + Math.log(Arrays.stream(terms).map(term -> Math.exp(term - max)).sum());
  }

  @Override
  public double mean() {
    return average(this::meanOf);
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
    if (log && value <= 0) {
      return 0;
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

  /** Newton's method inside a bracket that Chebyshev's inequality gives; bisection for counts. */
  @Override
  public double quantile(double probability) {
    if (!(probability > 0 && probability < 1)) {
      throw new InputException("The probability is %s; give one between 0 and 1.", probability);
    }
    boolean counts = support == ScalarLikelihood.Support.COUNTS;
    double centre = average(Component::mean);
    double sd = Math.sqrt(average(part -> part.variance() + Math.pow(part.mean() - centre, 2)));
    double low = centre - sd / Math.sqrt(probability) - (counts ? 1 : 0);
    double high = centre + sd / Math.sqrt(1 - probability);
    low =
        counts || support == ScalarLikelihood.Support.REAL ? low : Math.max(low, Double.MIN_NORMAL);
    high = support == ScalarLikelihood.Support.UNIT ? Math.min(high, Math.nextDown(1.0)) : high;
    double y = centre;
    for (int i = 0; i < 200 && high - low > (counts ? 0.5 : 1e-12 * sd); i++) {
      double at = y;
      double excess = average(part -> part.cdf(at)) - probability;
      low = excess < 0 ? y : low;
      high = excess < 0 ? high : y;
      double newton = counts ? Double.NaN : y - excess / Math.exp(rawLogDensity(y));
      y = newton >= low && newton <= high ? newton : (low + high) / 2;
      if (Math.abs(newton - at) < 1e-7 * sd && Math.abs(excess) < 1e-5) {
        break;
      }
    }
    return counts
        ? Math.max(0, Math.floor(high))
        : log ? Math.exp(scaling.decode(y)) : scaling.decode(y);
  }

  /** The noiseless function, so many standard deviations from the mean of one of the parts. */
  double draw(int index, double deviations) {
    Component part = part(index);
    return meanOf(
        new NormalOrStudent(
            part.meanAt(deviations), log ? part.variance() - part.modelVariance() : 0, 0, 0));
  }

  /** A row with stand-ins may have fewer parts than its neighbours. */
  Component part(int index) {
    return parts.get(index % parts.size());
  }

  private double encode(double value) {
    return scaling.encode(log ? Math.log(value) : value);
  }

  private double rawLogDensity(double y) {
    return logSumExp(parts.stream().mapToDouble(part -> part.logDensity(y)).toArray())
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
    double mean = mean();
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
