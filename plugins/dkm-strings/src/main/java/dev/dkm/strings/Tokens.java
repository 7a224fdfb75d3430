package dev.dkm.strings;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Counts the parts of a text. Case and the forms of a character do not matter. */
final class Tokens {
  /** Unicode's word boundaries, by which each ideograph is a word. */
  private static final Analyzer WORDS = new StandardAnalyzer();

  private static final int LONGEST = 4;

  private Tokens() {}

  static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    try (TokenStream stream =
        WORDS.tokenStream("", Normalizer.normalize(text, Normalizer.Form.NFKC))) {
      CharTermAttribute word = stream.addAttribute(CharTermAttribute.class);
      stream.reset();
      while (stream.incrementToken()) {
        words.add(word.toString());
      }
      stream.end();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
    int[] points =
        (' ' + Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT) + ' ')
            .codePoints()
            .toArray();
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
}
