package dev.dkm.series.state;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a series' outliers and shifts of level, one at a time, by de Jong and Penzer's statistics.
 */
final class Shocks {

  /**
   * In robust standard deviations, for a series of 60 points. A longer one has more chances to
   * reach them.
   */
  private static final double OUTLIER = 4;

  private static final double SHIFT = 5;
  private static final int MOST = 20;

  /** A series has at most one in so many points. */
  private static final int RAREST = 10;

  private Shocks() {}

  private record Event(int step, boolean lasting) {}

  private record Suspect(Event event, double size, double deviations) {}

  /** Every step of the smoother must be measured. */
  static List<Shock> find(Batch batch, Smoother smoother, Batch.Part part, int view) {
    double[] values = batch.values(part, view);
    Map<Event, Double> sizes = new LinkedHashMap<>();
    for (int round = 0; values.length > RAREST && round < 3 * MOST; round++) {
      Smoother.Pass pass = smoother.pass(values);
      Optional<Suspect> worst =
          Stream.concat(
                  suspects(false, pass.fits(), smoother.spreads, sizes.keySet()),
                  suspects(true, pass.jumps(), smoother.jumpPrecisions, sizes.keySet()))
              .max(Comparator.comparingDouble(Suspect::deviations));
      if (worst.isEmpty()) {
        break;
      }
      Suspect found = worst.get();
      sizes.merge(found.event, found.size, Double::sum);
      IntStream.range(found.event.step, found.event.lasting ? values.length : found.event.step + 1)
          .forEach(t -> values[t] -= found.size);
    }
    boolean logged = (view & Track.LOGGED) != 0;
    return sizes.entrySet().stream()
        .map(
            shock ->
                new Shock(
                    part.from() + shock.getKey().step,
                    shock.getKey().lasting,
                    logged,
                    shock.getValue() * (logged ? 1 : part.track().unit())))
        .toList();
  }

  /**
   * One that is known is measured again, once its neighbours are out of the way. Nothing tells
   * which kind the latest point is, so the filter is left to weigh it.
   */
  private static Stream<Suspect> suspects(
      boolean lasting, double[] scores, double[] precisions, Set<Event> known) {
    int n = scores.length;
    double[] z =
        IntStream.range(0, n)
            .mapToDouble(t -> Math.abs(scores[t]) / Math.sqrt(precisions[t]))
            .toArray();
    double[] sorted = Arrays.stream(z).sorted().toArray();
    // By so high a quantile, what happens every few points is no shock, such as a sale of something
    // rarely sold.
    double usual = Math.max(1e-9, sorted[(int) (0.85 * n)] / 1.44);
    double bar =
        known.size() >= Math.min(MOST, n / RAREST)
            ? Double.POSITIVE_INFINITY
            : (lasting ? SHIFT : OUTLIER) * Math.max(1, 0.4 + 0.6 * Math.log(n) / Math.log(60));
    return IntStream.range(lasting ? 2 : 0, n - 1)
        .filter(t -> z[t] > usual && (z[t] > bar * usual || known.contains(new Event(t, lasting))))
        .mapToObj(t -> new Suspect(new Event(t, lasting), scores[t] / precisions[t], z[t]));
  }
}
