package dev.dkm.api.data;

import dev.dkm.api.internal.Phrases;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * A column's filled cells, split into the few that lie far from all others, as a slip of the
 * keyboard does, and the rest. A long tail has no such gap.
 *
 * @param tame in rising order
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them.
public record WildValues(double[] tame, double[] wild) {
  private static final int FEWEST_ROWS = 20;

  /** The most of the rows, at each end, that can be wild. */
  private static final double SHARE = 0.02;

  /** The gap, in ranges of the other values. */
  private static final double GAP = 10;

  /** Splits the finite ones among some values. */
  public static WildValues of(double[] values) {
    double[] sorted = Arrays.stream(values).filter(Double::isFinite).sorted().toArray();
    int n = sorted.length;
    int most = n < FEWEST_ROWS ? 0 : (int) Math.max(2, SHARE * n);
    int low = 0;
    int high = 0;
    for (int k = 1; k <= most; k++) {
      low = isGap(sorted[k - 1], sorted[k], sorted[n - 1 - most]) ? k : low;
      high = isGap(sorted[n - k], sorted[n - 1 - k], sorted[most]) ? k : high;
    }
    return new WildValues(
        Arrays.copyOfRange(sorted, low, n - high),
        DoubleStream.concat(Arrays.stream(sorted, 0, low), Arrays.stream(sorted, n - high, n))
            .toArray());
  }

  /** Names them; empty if there are none. */
  public Optional<String> finding() {
    return wild.length == 0
        ? Optional.empty()
        : Optional.of(
            "holds "
                + Phrases.list(Arrays.stream(wild).distinct().mapToObj(Phrases::number).toList())
                + ", far from its other values ("
                + Phrases.rounded(tame[0])
                + " to "
                + Phrases.rounded(tame[tame.length - 1])
                + ")");
  }

  private static boolean isGap(double outside, double edge, double otherEdge) {
    return edge != otherEdge && Math.abs(outside / GAP - edge / GAP) > Math.abs(edge - otherEdge);
  }
}
