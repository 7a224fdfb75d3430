package dev.dkm.api.internal;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Phrases for messages. */
public final class Phrases {
  private static final int SHOWN = 12;

  private Phrases() {}

  public static String list(Collection<String> items) {
    return items.stream()
            .limit(SHOWN)
            .map(item -> "'" + item + "'")
            .collect(Collectors.joining(", "))
        + (items.size() > SHOWN ? " and " + (items.size() - SHOWN) + " more" : "");
  }

  /** A number as a file would most likely spell it. */
  public static String number(double value) {
    return Math.abs(value) < 1e15
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }

  public static String rounded(double value) {
    return String.format(Locale.ROOT, "%.4g", value);
  }
}
