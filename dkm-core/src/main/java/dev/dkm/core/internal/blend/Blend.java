package dev.dkm.core.internal.blend;

import dev.dkm.api.math.Densities;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.learner.Component;
import dev.dkm.api.spi.learner.Observation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Parts of different kinds as one model: the weighted mean of their latent functions, or for
 * classes the weighted sum of their log-probabilities. Parts whose observations are of different
 * families make a mixture instead. Votes beyond the weighted parts are those of the noise's model.
 *
 * @param weights for each target, one for each part
 */
record Blend(List<double[]> weights, List<Calibration> calibrations) implements Combiner {
  /** The most that the noise's model may move a log-variance, before its exponent. */
  private static final double FARTHEST_LEVEL = 3;

  /** A row's distribution, but for its calibration. */
  @FunctionalInterface
  interface Opinion {
    Component calibrated(Calibration calibration);
  }

  /** One member's observation, with its share of the whole blend. */
  private record Shared(Observation own, double weight) implements Observation {
    @Override
    public String family() {
      return own.family();
    }

    @Override
    public ScalarLikelihood.Conditional given(double f) {
      return own.given(f);
    }

    @Override
    public double logDensity(double y, double f) {
      return own.logDensity(y, f);
    }
  }

  /** Whether the latent values of so many parts mean the same. */
  static boolean areAlike(List<List<Vote>> votes, int parts, int target) {
    for (int part = 1; part < parts; part++) {
      if (!family(votes.get(part), target).equals(family(votes.get(0), target))) {
        return false;
      }
    }
    return true;
  }

  private static String family(List<Vote> part, int target) {
    return part.get(0).observations(target).get(0).family();
  }

  /**
   * The weights at one row, where a part whose doubt exceeds a limit counts in inverse proportion
   * to it. A GP that is sure of a trend keeps it.
   */
  static double[] heeded(List<List<Vote>> votes, double[] weights, double limit, int target) {
    if (limit == 0) {
      return weights;
    }
    double[] own = new double[weights.length];
    Arrays.setAll(
        own,
        part ->
            weights[part]
                / Math.max(
                    1,
                    votes.get(part).stream()
                            .mapToDouble(vote -> vote.variance(target))
                            .average()
                            .orElse(0)
                        / limit));
    return shares(own);
  }

  static double[] shares(double[] weights) {
    double total = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> weight / total).toArray();
  }

  static Opinion opinion(List<List<Vote>> votes, double[] weights, double limit, int target) {
    if (areAlike(votes, weights.length, target)) {
      return pooled(votes, heeded(votes, weights, limit, target), target);
    }
    List<Opinion> each =
        votes.stream().limit(weights.length).map(part -> alone(part, target)).toList();
    return calibration ->
        new WeightedParts(
            each.stream().map(part -> part.calibrated(calibration)).toList(), weights);
  }

  static Opinion alone(List<Vote> part, int target) {
    return pooled(List.of(part), new double[] {1}, target);
  }

  /**
   * Its latent variance is how far the parts expect the function to lie from the pooled mean. A
   * part with no doubt of its own, such as trees, is not asked: it strays with the noise.
   */
  private static Opinion pooled(List<List<Vote>> votes, double[] weights, int target) {
    double sum = 0;
    for (int part = 0; part < weights.length; part++) {
      sum += weights[part] * Vote.mean(votes.get(part), target);
    }
    double mean = sum;
    double spread = 0;
    double asked = 0;
    List<Observation> observations = new ArrayList<>();
    for (int part = 0; part < weights.length; part++) {
      double share = weights[part] / votes.get(part).size();
      double doubt = 0;
      for (Vote vote : votes.get(part)) {
        doubt += share * vote.variance(target);
        for (Observation observation : vote.observations(target)) {
          observations.add(new Shared(observation, share * observation.weight()));
        }
      }
      if (doubt > 0) {
        spread += doubt + weights[part] * Math.pow(Vote.mean(votes.get(part), target) - mean, 2);
        asked += weights[part];
      }
    }
    double variance = asked > 0 ? spread / asked : 0;
    if (!observations.get(0).family().equals(Observation.GAUSSIAN)) {
      return calibration -> calibration.component(observations, mean, variance);
    }
    double noise = noise(observations, mean);
    double known = votes.get(0).get(0).knownNoise(target);
    double level =
        votes.size() > weights.length
            ? Math.max(
                -FARTHEST_LEVEL,
                Math.min(FARTHEST_LEVEL, Vote.mean(votes.get(weights.length), target)))
            : 0;
    return calibration -> calibration.gaussian(mean, variance, noise, known, level, 0);
  }

  private static double noise(List<Observation> observations, double mean) {
    double noise = 0;
    for (Observation observation : observations) {
      noise += observation.weight() * observation.given(mean).variance();
    }
    return noise;
  }

  /** For each part, the mean of its members' log-probabilities. */
  static double[][] logProbabilities(List<List<Vote>> votes, int classes) {
    double[][] logs = new double[votes.size()][classes];
    for (int part = 0; part < logs.length; part++) {
      for (Vote vote : votes.get(part)) {
        double[] p = vote.probabilities();
        for (int c = 0; c < classes; c++) {
          logs[part][c] += Calibration.log(p[c]) / votes.get(part).size();
        }
      }
    }
    return logs;
  }

  static double[] probabilities(double[][] logs, double[] weights) {
    double[] logits = new double[logs[0].length];
    for (int part = 0; part < weights.length; part++) {
      for (int c = 0; c < logits.length; c++) {
        logits[c] += weights[part] * logs[part][c];
      }
    }
    return Densities.softmax(logits);
  }

  @Override
  public List<Component> components(List<List<Vote>> votes, int target) {
    Calibration own = calibrations.get(target);
    return List.of(opinion(votes, weights.get(target), own.limit(), target).calibrated(own));
  }

  @Override
  public double[] probabilities(List<List<Vote>> votes, int classes) {
    return probabilities(logProbabilities(votes, classes), weights.get(0));
  }
}
