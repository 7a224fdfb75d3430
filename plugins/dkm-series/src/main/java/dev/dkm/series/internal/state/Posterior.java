package dev.dkm.series.internal.state;

import com.google.common.primitives.Doubles;
import dev.dkm.api.math.Densities;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * For each series, the weight of each setting and view. Their prior is learned from all of the
 * series together, which is how a short one borrows from the rest.
 */
final class Posterior {

  /**
   * The model is never quite right, so the likelihood is raised to this power; to half of it for a
   * series of so many steps.
   */
  private static final double TEMPER = 0.85;

  private static final double SHORT = 45;

  /** The first prior is worth so many series, and never less than this share. */
  private static final double TRUST = 10;

  private static final double LEAST_TRUST = 0.6;
  private static final int ROUNDS = 2;

  /** The next round of draws follows at least about so many settings. */
  private static final double FEWEST_FOLLOWED = 10;

  private static final int PICKS = 16;

  private final List<Evidence> evidence;
  private final int series;

  /** By setting and then view. */
  private final double[] logPrior;

  /** The prior comes from a few rounds of expectation and maximisation. */
  Posterior(List<Evidence> evidence, Bank bank, int series) {
    this.evidence = evidence;
    this.series = series;
    Gaussian first = Gaussian.standard(bank.settings().get(0).length);
    double[] importance = bank.importance(first);
    this.logPrior =
        IntStream.range(0, evidence.size() * Track.VIEWS)
            .mapToDouble(i -> importance[i / Track.VIEWS])
            .toArray();
    double share = Math.min(1 - LEAST_TRUST, (series - 1) / (series - 1 + TRUST));
    for (int round = 0; series > 1 && round < ROUNDS; round++) {
      double[] pooled = pooled(s -> weights(s, 1));
      double[] views = new double[Track.VIEWS];
      IntStream.range(0, pooled.length).forEach(i -> views[i % Track.VIEWS] += pooled[i]);
      double[] learned = bank.importance(first.fitted(bank.settings(), bySetting(pooled), share));
      Arrays.setAll(
          logPrior,
          i ->
              learned[i / Track.VIEWS]
                  + Math.log(series * views[i % Track.VIEWS] + 1.0 / Track.VIEWS));
    }
  }

  /** Each setting's mean weight. Where a few would have it all, the likelihood is flattened. */
  double[] favoured() {
    return bySetting(
        pooled(
            s -> {
              double[] weights = weights(s, 1);
              for (double power = 0.5;
                  Filter.dot(weights, weights) > series / FEWEST_FOLLOWED && power > 1e-5;
                  power /= 2) {
                weights = weights(s, power);
              }
              return weights;
            }));
  }

  /** For each series, evenly spaced draws from its weights. */
  List<List<Pick>> picks() {
    return IntStream.range(0, series)
        .mapToObj(
            s ->
                drawn(weights(s, 1), PICKS).entrySet().stream()
                    .map(drawn -> pick(s, drawn.getKey(), (double) drawn.getValue() / PICKS))
                    .toList())
        .toList();
  }

  /** The negative log-likelihood of a point under each series' likeliest pick, up to a constant. */
  double loss() {
    return IntStream.range(0, series)
        .mapToDouble(
            s -> {
              Pick best = best(s);
              return -evidence.get(best.setting()).log(s, best.view())
                  / (evidence.get(0).count(s) + 1);
            })
        .average()
        .orElse(0);
  }

  Pick best(int s) {
    double[] weights = weights(s, 1);
    return pick(s, Doubles.indexOf(weights, Doubles.max(weights)), 1);
  }

  /** Systematic resampling: how often each place is drawn, if at all. */
  static Map<Integer, Integer> drawn(double[] weights, int count) {
    Map<Integer, Integer> drawn = new LinkedHashMap<>();
    double reached = 0;
    for (int i = 0, done = 0; i < weights.length; i++) {
      reached += weights[i];
      int own = (int) Math.min(count, Math.round(reached * count)) - done;
      if (own > 0) {
        drawn.put(i, own);
        done += own;
      }
    }
    return drawn;
  }

  private double[] weights(int s, double power) {
    int steps = evidence.get(0).count(s) + 1;
    double temper = power * TEMPER * steps / (steps + SHORT);
    double[] logs = new double[logPrior.length];
    for (int i = 0; i < logs.length; i++) {
      logs[i] = logPrior[i] + temper * evidence.get(i / Track.VIEWS).log(s, i % Track.VIEWS);
    }
    return Densities.softmax(logs);
  }

  private double[] pooled(IntFunction<double[]> weights) {
    double[] sum = new double[logPrior.length];
    IntStream.range(0, series).forEach(s -> Filter.add(sum, 1.0 / series, weights.apply(s)));
    return sum;
  }

  private double[] bySetting(double[] weights) {
    double[] sums = new double[evidence.size()];
    IntStream.range(0, weights.length).forEach(i -> sums[i / Track.VIEWS] += weights[i]);
    return sums;
  }

  private Pick pick(int s, int place, double weight) {
    return new Pick(
        place / Track.VIEWS,
        place % Track.VIEWS,
        weight,
        evidence.get(place / Track.VIEWS).scale(s, place % Track.VIEWS));
  }
}
