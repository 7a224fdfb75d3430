package dev.dkm.series.internal.time;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The axis on which a file's series are evenly spaced, as far as they are.
 *
 * @param months whether it counts calendar months, and not the times' own units
 * @param step the usual distance on it between two points
 */
public record Grid(boolean dated, boolean months, double step) {
  private static final int WEEK = 7;
  private static final int SHORTEST_MONTH = 28;

  /** A series of fewer points goes by the file's step. */
  private static final int FEW = 4;

  /** The latest points that show a series' habits. */
  private static final int LATEST = 5000;

  /** Of each series' times, in order. */
  public static Grid of(boolean dated, List<double[]> series) {
    Grid plain = new Grid(dated, false, 1);
    Grid monthly = new Grid(dated, true, 1);
    boolean months =
        dated
            && plain.usual(series).orElse(0) >= SHORTEST_MONTH
            && series.stream().allMatch(times -> monthly.gaps(times).allMatch(gap -> gap > 0));
    return new Grid(dated, months, (months ? monthly : plain).usual(series).orElse(1));
  }

  /** A time's place on the axis. */
  public double at(double time) {
    return months
        ? LocalDate.ofEpochDay((long) Math.floor(time)).getLong(ChronoField.PROLEPTIC_MONTH)
        : time;
  }

  public double[] at(double[] times) {
    return months ? Arrays.stream(times).map(this::at).toArray() : times;
  }

  /**
   * The times that follow a series' own. Those of the day, the week or the year that it always
   * skips stay skipped.
   */
  public double[] next(double[] all, int count, TimeColumn column) {
    double[] times = Arrays.copyOfRange(all, Math.max(0, all.length - LATEST), all.length);
    double own = times.length < FEW ? step : usual(List.of(times)).orElse(step);
    double last = times[times.length - 1];
    DoublePredicate open = open(at(times), own);
    return LongStream.iterate(1, k -> k + 1)
        .mapToDouble(
            k ->
                months
                    ? later(times, Math.round(k * own))
                    : dated ? TimeColumn.rounded(last + k * own) : last + k * own)
        .filter(time -> open.test(at(time)) && column.exists(time))
        .limit(count)
        .toArray();
  }

  /** Whether most of a series' points are one step apart. */
  public boolean isEven(double[] times) {
    return gaps(times).map(gap -> Math.abs(gap / step - 1) < 0.15 ? 1 : 0).average().orElse(1)
        > 0.6;
  }

  /** So many months on, on the same day of the month or on its last. */
  private static double later(double[] times, long months) {
    double last = times[times.length - 1];
    List<LocalDate> days =
        Arrays.stream(times)
            .skip(Math.max(0, times.length - FEW))
            .mapToObj(time -> LocalDate.ofEpochDay((long) Math.floor(time)))
            .toList();
    LocalDate month = days.get(days.size() - 1).plusMonths(months);
    int day =
        days.stream().allMatch(each -> each.getDayOfMonth() == each.lengthOfMonth())
            ? 31
            : days.stream().mapToInt(LocalDate::getDayOfMonth).max().orElseThrow();
    return month.withDayOfMonth(Math.min(day, month.lengthOfMonth())).toEpochDay()
        + (last - Math.floor(last));
  }

  private DoublePredicate open(double[] places, double own) {
    double span = places[places.length - 1] - places[0];
    double period = months ? 12 : span >= 1.5 * WEEK ? WEEK : 1;
    long slots = Math.round(period / own);
    if (!dated || slots < 2 || span < 1.5 * period || Math.abs(slots * own - period) > 1e-6) {
      return place -> true;
    }
    DoubleFunction<Long> slot =
        place -> Math.floorMod(Math.round((place - places[0]) / own), slots);
    Multiset<Long> seen = HashMultiset.create(Arrays.stream(places).mapToObj(slot).toList());
    double rounds = span / period;
    // Where many points are missing by chance, so may a whole slot be.
    return (double) places.length / seen.elementSet().size() < 0.7 * rounds
        ? place -> true
        : place -> seen.count(slot.apply(place)) > 0.1 * rounds;
  }

  private DoubleStream gaps(double[] times) {
    double[] places = at(times);
    return IntStream.range(Math.max(1, places.length - LATEST), places.length)
        .mapToDouble(t -> places[t] - places[t - 1]);
  }

  /** The mean of the gaps near the median, since times are rounded. */
  private OptionalDouble usual(List<double[]> series) {
    double[] gaps =
        series.stream().flatMapToDouble(this::gaps).filter(gap -> gap > 0).sorted().toArray();
    double median = gaps.length == 0 ? 0 : gaps[(gaps.length - 1) / 2];
    return Arrays.stream(gaps)
        .filter(gap -> Math.abs(gap - median) <= (dated ? 0 : 0.15) * median)
        .average()
        .stream()
        .map(gap -> dated ? TimeColumn.rounded(gap) : gap)
        .findFirst();
  }
}
