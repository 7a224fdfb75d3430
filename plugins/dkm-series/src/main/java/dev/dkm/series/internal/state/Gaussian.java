package dev.dkm.series.internal.state;

import dev.dkm.api.math.KeyedRandom;
import java.util.List;
import java.util.stream.DoubleStream;
import org.hipparchus.special.Erf;

/** A distribution of settings, whose parts are independent. */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
record Gaussian(double[] means, double[] deviations) {

  /** The prior, in whose standard deviations a setting counts. */
  static Gaussian standard(int dimensions) {
    return new Gaussian(
        new double[dimensions], DoubleStream.generate(() -> 1).limit(dimensions).toArray());
  }

  /** That with the moments of some weighted settings, which have a share beside this one. */
  Gaussian fitted(List<double[]> settings, double[] weights, double share) {
    Gaussian fitted = standard(means.length);
    for (int i = 0; i < means.length; i++) {
      double mean = (1 - share) * means[i];
      double square = (1 - share) * (means[i] * means[i] + deviations[i] * deviations[i]);
      for (int k = 0; k < weights.length; k++) {
        double value = settings.get(k)[i];
        mean += share * weights[k] * value;
        square += share * weights[k] * value * value;
      }
      fitted.means[i] = mean;
      fitted.deviations[i] = Math.sqrt(square - mean * mean);
    }
    return fitted;
  }

  /** Up to a constant. */
  double logDensity(double[] setting) {
    double sum = 0;
    for (int i = 0; i < means.length; i++) {
      double z = (setting[i] - means[i]) / deviations[i];
      sum -= z * z / 2 + Math.log(deviations[i]);
    }
    return sum;
  }

  /** A Latin hypercube: each part takes evenly spaced quantiles, in a random order. */
  List<double[]> draws(int count, KeyedRandom random) {
    double[][] draws = new double[count][means.length];
    for (int i = 0; i < means.length; i++) {
      int[] order = random.permutation(count);
      for (int k = 0; k < count; k++) {
        double p = (order[k] + 0.5) / count;
        draws[k][i] = means[i] + deviations[i] * Math.sqrt(2) * Erf.erfInv(2 * p - 1);
      }
    }
    return List.of(draws);
  }
}
