package dev.dkm.api.data;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the text in a table's cell is read. Readers and preprocessing must agree on it. */
public final class Cells {
  private static final Set<String> GAPS =
      Set.of("", "na", "n/a", "nan", "?", "null", "#n/a", "<na>");
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,3})?");

  /** Thousands, or lakhs and crores, after the decimal mark has become a point. */
  private static final Pattern GROUPED =
      Pattern.compile(
          "[+-]?[1-9]\\d{0,2}(([, '\u2019\u00a0\u202f])\\d{2,3}){0,8}[,"
              + " '\u2019\u00a0\u202f]\\d{3}(\\.\\d*+)?");

  private static final Pattern CURRENCY =
      Pattern.compile("^([+-]?)[$\u20ac\u00a3\u00a5][ \u00a0]?|[ \u00a0]?[$\u20ac\u00a3\u00a5]$");
  private static final int LONGEST_NUMBER = 400;

  private Cells() {}

  /** Without spaces at either end, non-breaking ones included. */
  public static String trim(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isSpace(cell.charAt(start))) {
      start++;
    }
    while (end > start && isSpace(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  /** A value of any type that {@link Column#declared} takes, as text; empty for null. */
  public static String spell(@Nullable Object value) {
    return Typed.spell(value);
  }

  /** Whether a trimmed cell stands for no value, as an empty one and {@code NA} do. */
  public static boolean isGap(String cell) {
    return cell.length() <= 4
        && (cell.isEmpty() || !Character.isDigit(cell.charAt(0)))
        && GAPS.contains(cell.toLowerCase(Locale.ROOT));
  }

  /**
   * The finite number that a cell spells, or NaN. It may have separators, a currency or a percent
   * sign.
   */
  public static double number(String cell, boolean decimalComma) {
    if (cell.isEmpty() || cell.length() > LONGEST_NUMBER || Character.isLetter(cell.charAt(0))) {
      return Double.NaN;
    }
    double brief = brief(cell, decimalComma ? ',' : '.');
    if (!Double.isNaN(brief)) {
      return brief;
    }
    String text =
        decimalComma ? cell.replace(',', '\0').replace('.', ',').replace('\0', '.') : cell;
    double value =
        PLAIN.matcher(text).matches()
            ? Double.parseDouble(text)
            : decorated(
                Normalizer.normalize(
                        text,
                        text.chars().anyMatch(c -> c >= '\uff10' && c <= '\uff19')
                            ? Normalizer.Form.NFKC
                            : Normalizer.Form.NFC)
                    .replace('\u2212', '-'));
    return Double.isFinite(value) ? value : Double.NaN;
  }

  /**
   * Most cells are up to 15 digits around a mark, which one division rounds exactly. NaN for any
   * other.
   */
  private static double brief(String cell, char mark) {
    boolean negative = cell.charAt(0) == '-';
    long whole = 0;
    int digits = 0;
    int places = -1;
    for (int at = negative ? 1 : 0; at < cell.length(); at++) {
      char c = cell.charAt(at);
      if (c >= '0' && c <= '9') {
        whole = 10 * whole + (c - '0');
        digits++;
        places += places < 0 ? 0 : 1;
      } else if (c == mark && places < 0) {
        places = 0;
      } else {
        return Double.NaN;
      }
    }
    return digits == 0 || digits > 15
        ? Double.NaN
        : (negative ? -1.0 : 1.0) * whole / Typed.powerOfTen(Math.max(0, places));
  }

  private static double decorated(String text) {
    if (text.length() > 1
        && text.endsWith("-")
        && Character.isDigit(text.charAt(0))
        && text.indexOf('-') == text.length() - 1) {
      // Accounting programs put the sign last.
      return -decorated(text.substring(0, text.length() - 1));
    }
    boolean brackets = text.startsWith("(") && text.endsWith(")");
    boolean percent = text.endsWith("%");
    String bare =
        trim(
            CURRENCY
                .matcher(
                    text.substring(brackets ? 1 : 0, text.length() - (brackets || percent ? 1 : 0)))
                .replaceFirst("$1"));
    if (GROUPED.matcher(bare).matches()) {
      bare = bare.replaceAll("[^-+.\\d]", "");
    }
    if (!PLAIN.matcher(bare).matches()) {
      return Double.NaN;
    }
    return new BigDecimal(bare).movePointLeft(percent ? 2 : 0).doubleValue() * (brackets ? -1 : 1);
  }

  private static boolean isSpace(char c) {
    return c <= ' ' || Character.isSpaceChar(c) || c == '\ufeff' || c == '\u200b';
  }
}
