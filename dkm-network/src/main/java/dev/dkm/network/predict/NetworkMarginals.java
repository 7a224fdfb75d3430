package dev.dkm.network.predict;

import dev.dkm.api.internal.LatentGrid;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.network.output.Quadrature;
import dev.dkm.network.output.TrainedLikelihood;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A network's latent functions at some rows, under its trained likelihood.
 *
 * @param values for each latent function, its means and then its variances
 * @param trained one for each target
 */
record NetworkMarginals(
    List<double[]> values,
    Likelihood likelihood,
    List<TrainedLikelihood> trained,
    Schema schema,
    Rows rows)
    implements Marginals {
  private static final int PLAUSIBLE = 8;

  @Override
  public double[] means(int target) {
    return values.get(2 * target * latents());
  }

  @Override
  public double[] variances(int target) {
    return values.get(2 * target * latents() + 1);
  }

  @Override
  public List<Observation> observations(int row, int target) {
    return Collections.unmodifiableList(at(row, target, means(target)[row]));
  }

  @Override
  public double[] probabilities(int row) {
    return probabilities(row, mean(row), variances(0)[row]);
  }

  /** The latent values are the same draws for every row. */
  @Override
  public List<double[]> plausibleProbabilities(int row) {
    double sd = Math.sqrt(variances(0)[row]);
    return IntStream.range(0, sd == 0 ? 1 : PLAUSIBLE)
        .mapToObj(
            view -> {
              Random random = new Random(KeyedRandom.key(1, view / 2));
              return probabilities(
                  row,
                  Arrays.stream(mean(row))
                      .map(mean -> mean + (view % 2 == 0 ? sd : -sd) * random.nextGaussian())
                      .toArray(),
                  0);
            })
        .toList();
  }

  private double[] mean(int row) {
    int width = means(0).length / variances(0).length;
    return Arrays.copyOfRange(means(0), row * width, (row + 1) * width);
  }

  private double[] probabilities(int row, double[] mean, double variance) {
    List<TrainedLikelihood> points = at(row, 0, 0);
    if (likelihood instanceof ClassLikelihood) {
      return points.get(0).probabilities(mean, variance);
    }
    LatentGrid label = new LatentGrid(Collections.unmodifiableList(points), mean[0], variance);
    if (schema.outputs() == 2) {
      double p = label.average(ScalarLikelihood.Conditional::mean);
      return new double[] {1 - p, p};
    }
    double[] below = IntStream.range(-1, schema.outputs()).mapToDouble(label::cdf).toArray();
    return IntStream.range(0, schema.outputs())
        .mapToDouble(c -> Math.max(0, below[c + 1] - below[c]))
        .toArray();
  }

  /** The likelihood at a row, at each quadrature point of the further latent functions. */
  private List<TrainedLikelihood> at(int row, int target, double level) {
    if (latents() == 1 && schema.sides().isEmpty()) {
      return trained.subList(target, target + 1);
    }
    double[] sides = new double[schema.sides().size()];
    Arrays.setAll(sides, side -> rows.side(row, side, level));
    Quadrature.Rule rule = Quadrature.rule(latents() - 1);
    List<TrainedLikelihood> points = new ArrayList<>();
    for (int j = 0; j < rule.weights().columns(); j++) {
      double[] further = new double[latents() - 1];
      for (int k = 0; k < further.length; k++) {
        int at = 2 * (target * latents() + k + 1);
        further[k] =
            values.get(at)[row] + Math.sqrt(values.get(at + 1)[row]) * rule.nodes().get(k, j);
      }
      points.add(trained.get(target).at(further, rule.weights().get(0, j), sides));
    }
    return points;
  }

  /** How many each target has. */
  private int latents() {
    return values.size() / 2 / trained.size();
  }
}
