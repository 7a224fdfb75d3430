package dev.dkm.api.internal;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

  /** Two digits below this are a year after 2000, as in a spreadsheet. */
  private static final int PIVOT = 30;

  private Dates() {}

  /** NaN if the cell is no date. {@code dayFirst} settles how 01/02/2024 is read. */
  public static double days(String cell, boolean dayFirst) {
    Matcher date = NUMERIC.matcher(cell);
    try {
      if (!date.matches()) {
        return named(NAMED.matcher(cell));
      }
      int first = Integer.parseInt(date.group(1));
      int second = Integer.parseInt(date.group(3));
      int last = Integer.parseInt(date.group(4));
      if (date.group(1).length() == 4) {
        return LocalDate.of(first, second, last).toEpochDay() + time(date);
      }
      if (date.group(4).length() % 2 != 0) {
        return Double.NaN;
      }
      int year = year(last);
      boolean day = dayFirst || date.group(2).equals(".");
      return LocalDate.of(year, day ? second : first, day ? first : second).toEpochDay()
          + time(date);
    } catch (DateTimeException e) {
      return Double.NaN;
    }
  }

  /** In the ISO form; empty for NaN. */
  public static String spell(double days) {
    return Double.isNaN(days)
        ? ""
        : LocalDateTime.ofEpochSecond(Math.round(days * 86_400), 0, ZoneOffset.UTC)
            .toString()
            .replaceFirst("T00:00$", "");
  }

  public static boolean isDate(String cell) {
    return !Double.isNaN(days(cell, true)) || !Double.isNaN(days(cell, false));
  }

  private static double named(Matcher date) {
    if (!date.matches()) {
      return Double.NaN;
    }
    boolean dayFirst = date.group(1) != null;
    String name = date.group(dayFirst ? 2 : 3).toUpperCase(Locale.ROOT);
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(name))
        .mapToDouble(
            month ->
                LocalDate.of(
                            year(Integer.parseInt(date.group(5))),
                            month,
                            Integer.parseInt(date.group(dayFirst ? 1 : 4)))
                        .toEpochDay()
                    + time(date))
        .findFirst()
        .orElse(Double.NaN);
  }

  private static int year(int digits) {
    return digits >= 100 ? digits : digits + (digits < PIVOT ? 2000 : 1900);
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
