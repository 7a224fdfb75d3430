package dev.dkm.api.data;

import dev.dkm.api.internal.Dates;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the order that a column's own dates show. */
record DateOrders(ColumnText cells) {
  private static final Pattern SHORT = Pattern.compile("\\d\\d([-/.])\\d\\d?\\1\\d\\d?(\\D.*)?");

  /** Fewer dates are in order by chance. */
  private static final int FEWEST_IN_ORDER = 6;

  /** From so many values on, the last number may well be a day. */
  private static final int MANY_YEARS = 8;

  /**
   * The longest step over a short one, for dates that are surely a calendar's steps and surely not.
   */
  private static final double EVEN = 4;

  private static final double UNEVEN = 20;

  /** None if no date depends on it. */
  Optional<DateOrder> find(boolean yearFirstToo) {
    return yearFirstToo && isYearFirst() ? Optional.of(DateOrder.YEAR_FIRST) : ofDayAndMonth();
  }

  private Optional<DateOrder> ofDayAndMonth() {
    int ambiguous = -1;
    for (int row = 0; row < cells.size(); row++) {
      double dayFirst = days(row, DateOrder.DAY_FIRST);
      double monthFirst = days(row, DateOrder.MONTH_FIRST);
      if (Double.isNaN(dayFirst) != Double.isNaN(monthFirst)) {
        return Optional.of(Double.isNaN(monthFirst) ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST);
      }
      if (Double.isNaN(dayFirst) && !Double.isNaN(days(row, DateOrder.MONTH_FIRST_WITH_DOTS))) {
        return Optional.of(DateOrder.MONTH_FIRST_WITH_DOTS);
      }
      ambiguous = ambiguous < 0 && Double.compare(dayFirst, monthFirst) != 0 ? row : ambiguous;
    }
    if (ambiguous >= 0) {
      // The first of each month, read the other way, is twelve days and then a gap of a year.
      double[] uneven =
          Stream.of(DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST)
              .map(order -> Arrays.stream(all(order)).distinct().sorted().toArray())
              .mapToDouble(days -> days.length < FEWEST_IN_ORDER ? Double.NaN : unevenness(days))
              .toArray();
      if (Math.min(uneven[0], uneven[1]) < EVEN && Math.max(uneven[0], uneven[1]) > UNEVEN) {
        return Optional.of(uneven[0] < uneven[1] ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST);
      }
      throw cells.wrong(ambiguous, "clear about day and month; give --date-order dmy or mdy");
    }
    return Optional.empty();
  }

  /**
   * Where both ends could be the year, the reading that puts the rows in order, and most evenly,
   * decides. The year comes last unless that would scatter the dates over many more years.
   */
  private boolean isYearFirst() {
    int first = (int) cells.labels().takeWhile(String::isEmpty).count();
    if (first == cells.size() || !SHORT.matcher(cells.label(first)).matches()) {
      return false;
    }
    double[] own = all(DateOrder.YEAR_FIRST);
    List<double[]> rivals =
        Stream.of(DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST_WITH_DOTS)
            .map(this::all)
            .filter(days -> days.length >= own.length)
            .toList();
    if (rivals.stream().anyMatch(days -> days.length > own.length)) {
      return false;
    }
    boolean rivalInOrder = rivals.stream().anyMatch(DateOrders::isInOrder);
    if (rivals.isEmpty()
        || (isInOrder(own)
            && rivals.stream()
                .filter(DateOrders::isInOrder)
                .allMatch(days -> unevenness(days) > 2 * unevenness(own)))) {
      return true;
    }
    if (isInOrder(own) == rivalInOrder
        && years(rivals.get(0)) >= Math.max(MANY_YEARS, 2 * years(own))) {
      throw cells.wrong(first, "clear about where its year is; give --date-order ymd, dmy or mdy");
    }
    return false;
  }

  private double days(int row, DateOrder order) {
    return Dates.days(cells.label(row), order, Dates.USUAL_CENTURY);
  }

  /** Those that are dates. */
  private double[] all(DateOrder order) {
    return IntStream.range(0, cells.size())
        .mapToDouble(row -> days(row, order))
        .filter(Double::isFinite)
        .toArray();
  }

  private static boolean isInOrder(double[] days) {
    return Arrays.stream(days).distinct().count() >= FEWEST_IN_ORDER
        && IntStream.range(1, days.length)
                .mapToDouble(i -> Math.signum(days[i] - days[i - 1]))
                .filter(sign -> sign != 0)
                .distinct()
                .count()
            == 1;
  }

  private static long years(double[] days) {
    return Arrays.stream(days)
        .mapToInt(day -> LocalDate.ofEpochDay((long) day).getYear())
        .distinct()
        .count();
  }

  /** The longest step over a short one. */
  private static double unevenness(double[] days) {
    double[] steps =
        IntStream.range(1, days.length)
            .mapToDouble(i -> Math.abs(days[i] - days[i - 1]))
            .filter(step -> step > 0)
            .sorted()
            .toArray();
    return steps[steps.length - 1] / steps[steps.length / 4];
  }
}
