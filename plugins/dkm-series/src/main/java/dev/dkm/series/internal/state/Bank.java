package dev.dkm.series.internal.state;

import dev.dkm.api.math.Densities;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The settings that a file's series are averaged over. Equal rounds draw them: first from the
 * prior, and then from where the series favour.
 *
 * @param logDensities with which each was drawn, by all rounds together
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
record Bank(List<double[]> settings, double[] logDensities) {
  static Bank of(List<double[]> settings, List<Gaussian> rounds) {
    return new Bank(
        List.copyOf(settings),
        settings.stream()
            .mapToDouble(
                setting ->
                    Densities.logSumExp(
                        rounds.stream().mapToDouble(round -> round.logDensity(setting)).toArray()))
            .toArray());
  }

  /** The logarithm of each setting's importance under a prior. */
  double[] importance(Gaussian prior) {
    return IntStream.range(0, settings.size())
        .mapToDouble(k -> prior.logDensity(settings.get(k)) - logDensities[k])
        .toArray();
  }

  /** At most so many settings, drawn by some weights. */
  Bank thinned(double[] weights, int count) {
    Set<Integer> kept = Posterior.drawn(weights, count).keySet();
    return count >= settings.size()
        ? this
        : new Bank(
            kept.stream().map(settings::get).toList(),
            kept.stream()
                .mapToDouble(k -> logDensities[k] + Math.log(Math.min(1, count * weights[k])))
                .toArray());
  }
}
