package dev.dkm.api.internal;

import dev.dkm.api.InputException;
import dev.dkm.api.Task;
import dev.dkm.api.spi.Spec;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts the loosely typed values of options and settings. A wrong one is an input error. */
public final class Values {
  private Values() {}

  public static String text(Object value) {
    if (value instanceof Map || value instanceof List || value == null) {
      throw wrong(value, "a single value");
    }
    return value.toString();
  }

  public static String oneOf(Object value, String... choices) {
    if (!List.of(choices).contains(text(value))) {
      throw wrong(value, String.join(" or ", choices));
    }
    return text(value);
  }

  public static boolean flag(Object value) {
    return oneOf(value, "true", "false").equals("true");
  }

  public static double number(Object value, double min, double max) {
    double number = parse(value);
    if (!(number >= min && number <= max)) {
      throw wrong(
          value,
          max >= Integer.MAX_VALUE
              ? "a number of at least " + plain(min)
              : "a number from " + plain(min) + " to " + plain(max));
    }
    return number;
  }

  public static int integer(Object value, int min, int max) {
    double number = number(value, min, max);
    if (number != Math.rint(number)) {
      throw wrong(value, "a whole number");
    }
    return (int) number;
  }

  /** Files spell a task in capitals, and people in lower case. */
  public static Task task(Object value) {
    return Task.valueOf(
        oneOf(text(value).toLowerCase(Locale.ROOT), "regression", "classification")
            .toUpperCase(Locale.ROOT));
  }

  public static String delimiter(Object value) {
    String text = text(value);
    if (text.equals("tab") || text.equals("\\t")) {
      return "\t";
    }
    if (text.equals("space")) {
      return " ";
    }
    if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw wrong(value, "one character, or tab");
    }
    return text;
  }

  public static String charset(Object value) {
    try {
      return Charset.forName(text(value)).name();
    } catch (IllegalArgumentException e) {
      throw wrong(value, "a character set such as UTF-8 or windows-1252");
    }
  }

  /** A list as it is, or any other value as a list of one. */
  public static List<?> list(Object value) {
    return value instanceof List<?> list ? list : Collections.singletonList(value);
  }

  /**
   * A spec, a map with the id under {@code id}, or text such as {@code rbf+polynomial(degree=3)}.
   */
  public static Spec spec(Object value) {
    if (value instanceof Spec spec) {
      return spec;
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, Object> settings = new HashMap<>();
      map.forEach((name, setting) -> settings.put(text(name), setting(setting)));
      Object id = settings.remove("id");
      if (id == null) {
        throw wrong(value, "an object with an \"id\"");
      }
      return new Spec(text(id), settings);
    }
    return SpecText.parse(text(value));
  }

  private static Object setting(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Values::spec).toList();
    }
    return value instanceof Map || value == null ? spec(value) : value;
  }

  /** NaN if it is no number. */
  public static double parse(Object value) {
    try {
      return text(value).equals("inf") ? Double.POSITIVE_INFINITY : Double.parseDouble(text(value));
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  static InputException wrong(@Nullable Object value, String wanted) {
    return new InputException("'%s' is not valid; give %s.", String.valueOf(value), wanted);
  }
}
