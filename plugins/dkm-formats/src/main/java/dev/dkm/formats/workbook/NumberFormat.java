package dev.dkm.formats.workbook;

import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.DateUtil;
import org.jspecify.annotations.Nullable;

/** What a cell's number stands for, by the way in which it is shown. */
enum NumberFormat {
  NUMBER,
  DATE,
  DATE_AND_TIME,
  TIME;

  /**
   * What a format shows as it stands: text in quotes, a colour or a locale, and an escaped, padding
   * or filling character.
   */
  private static final Pattern LITERAL =
      Pattern.compile("(?i)\"[^\"]*\"|\\[(?![hms]+])[^]]*]|[\\\\_*].|General");

  private static final double MILLIS_IN_DAY = 86_400_000;
  private static final int DAYS_TO_YEAR_10000 = 2_958_466;

  /** By a built-in format's number, or else by its own letters. */
  static NumberFormat of(int id, @Nullable String pattern) {
    if (pattern == null) {
      return id == 22
          ? DATE_AND_TIME
          : (id >= 18 && id <= 21) || id == 32 || id == 33 || (id >= 45 && id <= 47)
              ? TIME
              : (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
                  ? DATE
                  : NUMBER;
    }
    String shown = LITERAL.matcher(pattern).replaceAll("").toLowerCase(Locale.ROOT);
    boolean time = shown.contains("h") || shown.contains("s");
    return shown.contains("d") || shown.contains("y")
        ? (time ? DATE_AND_TIME : DATE)
        : time ? TIME : NUMBER;
  }

  /** Dates count days from 1900, or in some older books from 1904. */
  Object value(double number, boolean from1904) {
    if (this == NUMBER || !(Math.abs(number) < DAYS_TO_YEAR_10000)) {
      return number;
    }
    if (this == TIME) {
      return Duration.ofMillis(Math.round(number * MILLIS_IN_DAY));
    }
    if (number < 1) {
      return number;
    }
    LocalDateTime time = DateUtil.getLocalDateTime(number, from1904);
    return this == DATE && number % 1 == 0 ? time.toLocalDate() : time;
  }
}
