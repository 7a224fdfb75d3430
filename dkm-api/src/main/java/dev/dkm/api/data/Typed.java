package dev.dkm.api.data;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Column#declared} column, as text, numbers and days. */
final class Typed {
  private static final double DAY = 86_400;
  private static final Pattern CLOCK =
      Pattern.compile("(-?)(\\d{1,9}):([0-5]\\d):([0-5]\\d(?:\\.\\d{1,9})?)");

  /** The powers of ten that a double holds exactly. */
  private static final double[] TENS =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

  private Typed() {}

  static double powerOfTen(int exponent) {
    return TENS[exponent];
  }

  static boolean isNumber(Object value) {
    return value instanceof Number || value instanceof Duration || value instanceof LocalTime;
  }

  static boolean isDate(Object value) {
    return value instanceof LocalDate
        || value instanceof LocalDateTime
        || value instanceof ZonedDateTime;
  }

  static double number(@Nullable Object value) {
    if (value instanceof Number number) {
      return value instanceof Float single ? widened(single) : number.doubleValue();
    }
    if (value instanceof Duration time) {
      return time.getSeconds() + time.getNano() / 1e9;
    }
    return value instanceof LocalTime time ? time.toNanoOfDay() / 1e9 : Double.NaN;
  }

  /** Since 1970. */
  static double days(Object date) {
    if (date instanceof LocalDate day) {
      return (double) day.toEpochDay();
    }
    ZonedDateTime time =
        date instanceof LocalDateTime local ? local.atZone(ZoneOffset.UTC) : (ZonedDateTime) date;
    return time.toLocalDate().toEpochDay()
        + (number(time.toLocalTime()) - time.getOffset().getTotalSeconds()) / DAY;
  }

  /** The seconds of a time as {@link #spell} writes it, or NaN. */
  static double seconds(String cell) {
    Matcher time = CLOCK.matcher(cell);
    return time.matches()
        ? (time.group(1).isEmpty() ? 1 : -1)
            * (3600 * Double.parseDouble(time.group(2))
                + 60 * Double.parseDouble(time.group(3))
                + Double.parseDouble(time.group(4)))
        : Double.NaN;
  }

  static String spell(double value) {
    if (Double.isNaN(value)) {
      return "";
    }
    return value == Math.rint(value) && Math.abs(value) < 1e15
        ? Long.toString((long) value)
        : Double.toString(value);
  }

  static String spell(@Nullable Object value) {
    if (value == null || (value instanceof Float single && single.isNaN())) {
      return "";
    }
    if (value instanceof Double number) {
      return spell(number.doubleValue());
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return spell(bytes);
    }
    if (value instanceof Duration time) {
      return (time.isNegative() ? "-" : "")
          + time.abs().toHours()
          + DateTimeFormatter.ISO_LOCAL_TIME
              .format(LocalTime.MIDNIGHT.plus(time.abs()))
              .substring(2);
    }
    if (value instanceof ZonedDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
    return value instanceof LocalTime time
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(time)
        : value.toString();
  }

  /** Older writers keep text in plain bytes. Any others are shown in hexadecimal. */
  private static String spell(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    return text.chars()
            .anyMatch(c -> c == 0xfffd || (Character.isISOControl(c) && !Character.isWhitespace(c)))
        ? HexFormat.of().formatHex(bytes)
        : text;
  }

  /**
   * The decimal of up to seven digits that it stands for, if there is one, so that -999.9 is the
   * same in every format.
   */
  private static double widened(float value) {
    int digits = 6 - (int) Math.floor(Math.log10(Math.abs(value)));
    double decimal =
        digits < 0 || digits >= TENS.length
            ? value
            : Math.rint(value * TENS[digits]) / TENS[digits];
    return (float) decimal == value ? decimal : value;
  }
}
