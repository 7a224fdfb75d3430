package dev.dkm.api.spi.learner;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.ScalarLikelihood;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** See {@link Marginals#gaussian}. */
final class GaussianMarginals implements Marginals {
  private final List<double[]> means;
  private final List<double[]> variances;
  private final List<List<Observation>> noise;

  private record Noise(double variance) implements Observation {
    @Override
    public String family() {
      return GAUSSIAN;
    }

    @Override
    public ScalarLikelihood.Conditional given(double f) {
      return ScalarLikelihood.Conditional.gaussian(f, variance);
    }

    @Override
    public double logDensity(double y, double f) {
      return -((y - f) * (y - f) / variance + Math.log(2 * Math.PI * variance)) / 2;
    }
  }

  GaussianMarginals(Matrix means, Matrix variances, double[] noise) {
    if (means.rows() != variances.rows()
        || (means.rows() > 0
            && (means.columns() != noise.length || variances.columns() != noise.length))
        || !Arrays.stream(noise).allMatch(variance -> variance > 0)) {
      throw new InputException(
          "A learner gave means of [%d, %d], variances of [%d, %d] and the noise %s; give [rows,"
              + " targets] twice, and a positive noise for each target.",
          means.rows(),
          means.columns(),
          variances.rows(),
          variances.columns(),
          Arrays.toString(noise));
    }
    this.means = columns(means, noise.length);
    this.variances = columns(variances, noise.length);
    this.noise =
        Arrays.stream(noise)
            .mapToObj(variance -> List.<Observation>of(new Noise(variance)))
            .toList();
  }

  @Override
  public double[] means(int target) {
    return means.get(target);
  }

  @Override
  public double[] variances(int target) {
    return variances.get(target);
  }

  @Override
  public List<Observation> observations(int row, int target) {
    return noise.get(target);
  }

  @Override
  public double[] probabilities(int row) {
    throw new InputException(
        "A learner predicts numbers for classes; have it use Marginals.ofClasses, or offer nothing"
            + " for them.");
  }

  private static List<double[]> columns(Matrix values, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            j -> IntStream.range(0, values.rows()).mapToDouble(i -> values.get(i, j)).toArray())
        .toList();
  }
}
