package dev.dkm.core.internal.model;

import dev.dkm.core.internal.output.Densities;
import java.util.ArrayList;
import java.util.List;

/**
 * Parts of different kinds as one model: the weighted mean of their latent functions, or for
 * classes the weighted sum of their log-probabilities. Votes beyond the weighted parts are those of
 * the noise's model.
 *
 * @param weights for each target, one for each part
 */
record Blend(List<double[]> weights, List<Calibration> calibrations) implements Combiner {
  /** The most that the noise's model may move a log-variance, before its exponent. */
  private static final double FARTHEST_LEVEL = 3;

  /**
   * The blended latent function at a row, before calibration.
   *
   * @param variance includes the parts' disagreement
   * @param level what the noise's model says of the log-variance
   */
  record Opinion(
      double mean,
      double variance,
      List<QuadratureComponent.Point> points,
      double noise,
      double level) {
    Component calibrated(Calibration calibration) {
      return points.get(0).likelihood().likelihood().isConjugate()
          ? calibration.gaussian(
              mean, variance, noise, points.get(0).likelihood().knownNoise(), level, 0)
          : calibration.component(points, mean, variance, 0);
    }
  }

  static Opinion opinion(List<List<Vote>> votes, double[] weights, int target) {
    double mean = 0;
    for (int part = 0; part < weights.length; part++) {
      mean += weights[part] * Vote.mean(votes.get(part), target);
    }
    double variance = 0;
    double noise = 0;
    List<QuadratureComponent.Point> points = new ArrayList<>();
    for (int part = 0; part < weights.length; part++) {
      variance += weights[part] * Math.pow(Vote.mean(votes.get(part), target) - mean, 2);
      double share = weights[part] / votes.get(part).size();
      for (Vote vote : votes.get(part)) {
        variance += share * vote.variance(target);
        for (QuadratureComponent.Point point : vote.likelihood(target)) {
          points.add(new QuadratureComponent.Point(share * point.weight(), point.likelihood()));
          noise += share * point.weight() * point.likelihood().given(mean).variance();
        }
      }
    }
    double level = votes.size() > weights.length ? Vote.mean(votes.get(weights.length), target) : 0;
    return new Opinion(
        mean, variance, points, noise, Math.max(-FARTHEST_LEVEL, Math.min(FARTHEST_LEVEL, level)));
  }

  /** For each part, the mean of its members' log-probabilities. */
  static double[][] logProbabilities(List<List<Vote>> votes, int classes) {
    double[][] logs = new double[votes.size()][classes];
    for (int part = 0; part < logs.length; part++) {
      for (Vote vote : votes.get(part)) {
        double[] p = vote.probabilities(classes);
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
    return List.of(
        opinion(votes, weights.get(target), target).calibrated(calibrations.get(target)));
  }

  @Override
  public double[] probabilities(List<List<Vote>> votes, int classes) {
    return probabilities(logProbabilities(votes, classes), weights.get(0));
  }
}
