package dev.dkm.api.internal;

import dev.dkm.api.data.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates, with or without a time, as days since 1970. */
public final class Dates {
  private static final String TIME =
      "(?:(?:T|,? )(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d(?:\\.\\d{1,9})?))?"
          + " ?(?<half>[AaPp][Mm])? ?(?:UTC|GMT)?(?<zone>Z|[+-]\\d\\d(?::?\\d\\d)?)?)?";
  private static final Pattern NUMERIC =
      Pattern.compile("(\\d{1,4})([-/.])(\\d{1,2})\\2(\\d{1,4})" + TIME);
  private static final Pattern NAMED =
      Pattern.compile(
          "(?:(\\d{1,2})\\.?[ -]([A-Za-z]{3,9})\\.?[ -]|([A-Za-z]{3,9})\\.? (\\d{1,2}),?"
              + " )(\\d\\d|\\d{4})"
              + TIME);

  private static final Pattern COMPACT = Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)?");
  private static final Pattern YEAR_FIRST =
      Pattern.compile("([12]\\d{3})(?:[-/M](\\d\\d?)|[- ]?Q([1-4]))");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(?:(\\d\\d?)[-/]|Q([1-4])[- /]|([A-Za-z]{3,9})\\.?[- ])([12]\\d{3})");

  /** Where a spreadsheet starts the century that a year of two digits lies in. */
  public static final int USUAL_CENTURY = 1930;

  private Dates() {}

  /**
   * NaN if the cell is no date. A year of two digits lies in the hundred from {@code century} on.
   */
  public static double days(String cell, DateOrder order, int century) {
    Matcher date = NUMERIC.matcher(cell);
    try {
      if (!date.matches()) {
        return named(NAMED.matcher(cell), century);
      }
      int first = Integer.parseInt(date.group(1));
      int second = Integer.parseInt(date.group(3));
      int last = Integer.parseInt(date.group(4));
      if (date.group(1).length() == 4
          || (order == DateOrder.YEAR_FIRST
              && date.group(1).length() == 2
              && date.group(4).length() <= 2)) {
        return LocalDate.of(
                    date.group(1).length() == 4 ? first : year(first, century), second, last)
                .toEpochDay()
            + time(date);
      }
      if (date.group(4).length() % 2 != 0) {
        return Double.NaN;
      }
      int year = year(last, century);
      boolean day =
          order != DateOrder.MONTH_FIRST_WITH_DOTS
              && (order != DateOrder.MONTH_FIRST || date.group(2).equals("."));
      return LocalDate.of(year, day ? second : first, day ? first : second).toEpochDay()
          + time(date);
    } catch (DateTimeException e) {
      return Double.NaN;
    }
  }

  /**
   * The first day of a month or a quarter, as in 2019-07, Jul 2019 or 2019Q3, or a date without
   * separators; otherwise NaN.
   */
  public static double period(String cell) {
    Matcher compact = COMPACT.matcher(cell);
    Matcher first = YEAR_FIRST.matcher(cell);
    Matcher last = YEAR_LAST.matcher(cell);
    try {
      if (compact.matches()) {
        return start(compact.group(1), Integer.parseInt(compact.group(2)))
            .withDayOfMonth(compact.group(3) == null ? 1 : Integer.parseInt(compact.group(3)))
            .toEpochDay();
      }
      if (first.matches()) {
        return start(first.group(1), month(first.group(2), first.group(3))).toEpochDay();
      }
      return last.matches()
          ? start(
                  last.group(4),
                  last.group(3) == null
                      ? month(last.group(1), last.group(2))
                      : month(last.group(3)))
              .toEpochDay()
          : Double.NaN;
    } catch (DateTimeException e) {
      return Double.NaN;
    }
  }

  private static LocalDate start(String year, int month) {
    return LocalDate.of(Integer.parseInt(year), month, 1);
  }

  private static int month(@Nullable String number, String quarter) {
    return number != null ? Integer.parseInt(number) : 3 * Integer.parseInt(quarter) - 2;
  }

  /** 0 for a word that names none. */
  private static int month(String name) {
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(name.toUpperCase(Locale.ROOT)))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  /** In the ISO form; empty for NaN. */
  public static String spell(double days) {
    return Double.isNaN(days)
        ? ""
        : LocalDateTime.ofEpochSecond(Math.round(days * 86_400), 0, ZoneOffset.UTC)
            .toString()
            .replaceFirst("T00:00$", "");
  }

  /** Three short numbers with dots are more often a version than a date in an unusual order. */
  public static boolean isDate(String cell) {
    return Stream.of(DateOrder.values())
        .filter(order -> order == DateOrder.DAY_FIRST || !cell.matches("\\d+\\.\\d+\\.\\d\\d?"))
        .anyMatch(order -> !Double.isNaN(days(cell, order, USUAL_CENTURY)));
  }

  private static double named(Matcher date, int century) {
    if (!date.matches()) {
      return Double.NaN;
    }
    boolean dayFirst = date.group(1) != null;
    return LocalDate.of(
                year(Integer.parseInt(date.group(5)), century),
                month(date.group(dayFirst ? 2 : 3)),
                Integer.parseInt(date.group(dayFirst ? 1 : 4)))
            .toEpochDay()
        + time(date);
  }

  private static int year(int digits, int century) {
    return digits >= 100 ? digits : century + Math.floorMod(digits - century, 100);
  }

  private static double time(Matcher date) {
    if (date.group("hour") == null) {
      return 0;
    }
    int hour = Integer.parseInt(date.group("hour"));
    if (date.group("half") != null) {
      hour = hour % 12 + (date.group("half").equalsIgnoreCase("pm") ? 12 : 0);
    }
    double seconds =
        hour * 3600
            + Integer.parseInt(date.group("minute")) * 60
            + (date.group("second") == null ? 0 : Double.parseDouble(date.group("second")));
    return (seconds
            - (date.group("zone") == null
                ? 0
                : ZoneOffset.of(date.group("zone")).getTotalSeconds()))
        / 86_400;
  }
}
