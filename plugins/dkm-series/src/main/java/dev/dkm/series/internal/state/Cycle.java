package dev.dkm.series.internal.state;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A pattern that repeats, as a sum of waves.
 *
 * @param period in the units of the times
 * @param harmonics how often each wave repeats within it
 * @param monthly whether the times are days and the period is the calendar's month, however long.
 *     Its first and last days then have effects of their own
 */
public record Cycle(double period, List<Integer> harmonics, boolean monthly) {

  /** A peak on one day may be far higher than a wave. */
  private static final double EDGE = 10;

  /**
   * With the first few harmonics that so long a step can show, but those that are multiples of a
   * number.
   */
  public static Cycle of(double period, double step, int most, int skipped) {
    return new Cycle(
        period,
        IntStream.rangeClosed(1, (int) Math.min(most, period / step / 2 + 0.01))
            .filter(k -> k % skipped != 0)
            .boxed()
            .toList(),
        false);
  }

  /** The number of its terms. */
  int size() {
    return 2 * harmonics.size() + (monthly ? 2 : 0);
  }

  /** Writes its terms at a time. */
  void write(double time, double[] into, int from) {
    double phase = time % period / period;
    if (monthly) {
      LocalDate day = LocalDate.ofEpochDay((long) Math.floor(time));
      phase = (day.getDayOfMonth() - 1.0) / day.lengthOfMonth();
      into[from + size() - 2] = day.getDayOfMonth() == 1 ? 1 : 0;
      into[from + size() - 1] = day.getDayOfMonth() == day.lengthOfMonth() ? 1 : 0;
    }
    double turnCos = StrictMath.cos(2 * Math.PI * phase);
    double turnSin = StrictMath.sin(2 * Math.PI * phase);
    double cos = 1;
    double sin = 0;
    int reached = 0;
    int at = from;
    for (int harmonic : harmonics) {
      for (; reached < harmonic; reached++) {
        double next = cos * turnCos - sin * turnSin;
        sin = sin * turnCos + cos * turnSin;
        cos = next;
      }
      into[at++] = cos;
      into[at++] = sin;
    }
  }

  /** Each term's share of the variance, if that falls as a power of the harmonic. */
  double[] shares(double power) {
    double[] waves = harmonics.stream().mapToDouble(k -> Math.pow(k, -power)).toArray();
    double total = Arrays.stream(waves).sum();
    return IntStream.range(0, size())
        .mapToDouble(i -> i / 2 < waves.length ? waves[i / 2] / total : EDGE)
        .toArray();
  }

  /** The same with none skipped. */
  public static Cycle of(double period, double step, int most) {
    return of(period, step, most, Integer.MAX_VALUE);
  }
}
