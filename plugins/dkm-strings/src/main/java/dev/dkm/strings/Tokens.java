package dev.dkm.strings;

import java.text.BreakIterator;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Counts the parts of a text. Case and the forms of a character do not matter. */
final class Tokens {

  /** Scripts that have no spaces between words. Each of their letters counts as one. */
  private static final Pattern UNSPACED = Pattern.compile("[\\p{IsHan}\\p{IsHiragana}]");

  private static final int LONGEST = 4;

  private Tokens() {}

  static List<String> words(String text) {
    String spaced =
        UNSPACED.matcher(folded(text).replace('\u2019', '\'').replace('-', ' ')).replaceAll(" $0 ");
    BreakIterator breaks = BreakIterator.getWordInstance(Locale.ROOT);
    breaks.setText(spaced);
    List<String> words = new ArrayList<>();
    for (int from = 0, to = breaks.next();
        to != BreakIterator.DONE;
        from = to, to = breaks.next()) {
      int last = spaced.codePointBefore(to);
      int first = spaced.codePointAt(from);
      if (Character.isLetterOrDigit(first)
          || Character.isDigit(last)
          || Character.getType(first) == Character.OTHER_SYMBOL) {
        words.add(spaced.substring(from, to));
      }
    }
    return words;
  }

  static Map<String, Double> wordCounts(String text) {
    Map<String, Double> counts = new HashMap<>();
    words(text).forEach(word -> counts.merge(word, 1.0, Double::sum));
    return counts;
  }

  /**
   * The runs of a few characters within what spaces part, with a space at each end. All digits are
   * alike, so that prices and telephone numbers match by their form.
   */
  static Map<String, Double> characters(String text) {
    Map<String, Double> counts = new HashMap<>();
    int[] points = (' ' + folded(text) + ' ').codePoints().toArray();
    for (int i = 0; i < points.length; i++) {
      points[i] =
          Character.isWhitespace(points[i]) ? ' ' : Character.isDigit(points[i]) ? '0' : points[i];
    }
    for (int from = 0; from < points.length; from++) {
      for (int last = from + 1; last < Math.min(from + LONGEST, points.length); last++) {
        if (points[last] != ' ' || points[last - 1] != ' ') {
          counts.merge(new String(points, from, last + 1 - from), 1.0, Double::sum);
        }
        if (points[last] == ' ') {
          break;
        }
      }
    }
    return counts;
  }

  private static String folded(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }
}
