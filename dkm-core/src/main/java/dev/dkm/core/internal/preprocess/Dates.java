package dev.dkm.core.internal.preprocess;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates, with or without a time, as days since 1970. */
final class Dates {
  private static final String TIME =
      "(?:[T ](\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:\\.\\d{1,9})?))?"
          + " ?([AaPp][Mm])?(Z|[+-]\\d\\d:?\\d\\d)?)?";
  private static final Pattern NUMERIC =
      Pattern.compile("(\\d{1,4})([-/.])(\\d{1,2})\\2(\\d{1,4})" + TIME);
  private static final DateTimeFormatter NAMED =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[d MMMM uuuu][d MMM uuuu][d-MMM-uuuu][MMMM d, uuuu][MMM d, uuuu]")
          .toFormatter(Locale.ENGLISH);
  private static final Pattern HAS_YEAR = Pattern.compile("[\\w ,-]{5,14}[ -]\\d{4}");

  private Dates() {}

  /** NaN if the cell is no date. {@code dayFirst} settles how 01/02/2024 is read. */
  static double days(String cell, boolean dayFirst) {
    Matcher date = NUMERIC.matcher(cell);
    try {
      if (!date.matches()) {
        return HAS_YEAR.matcher(cell).matches()
            ? LocalDate.parse(cell, NAMED).toEpochDay()
            : Double.NaN;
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
      int year = last >= 100 ? last : last + (last < 69 ? 2000 : 1900);
      boolean day = dayFirst || date.group(2).equals(".");
      return LocalDate.of(year, day ? second : first, day ? first : second).toEpochDay()
          + time(date);
    } catch (DateTimeException e) {
      return Double.NaN;
    }
  }

  static boolean isDate(String cell) {
    return !Double.isNaN(days(cell, true)) || !Double.isNaN(days(cell, false));
  }

  private static double time(Matcher date) {
    if (date.group(5) == null) {
      return 0;
    }
    int hour = Integer.parseInt(date.group(5));
    if (date.group(8) != null) {
      hour = hour % 12 + (date.group(8).equalsIgnoreCase("pm") ? 12 : 0);
    }
    double seconds =
        hour * 3600
            + Integer.parseInt(date.group(6)) * 60
            + (date.group(7) == null ? 0 : Double.parseDouble(date.group(7)));
    return (seconds - (date.group(9) == null ? 0 : ZoneOffset.of(date.group(9)).getTotalSeconds()))
        / 86_400;
  }
}
