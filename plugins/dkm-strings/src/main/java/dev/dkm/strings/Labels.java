package dev.dkm.strings;

import dev.dkm.api.data.ColumnText;
import java.util.List;
import java.util.stream.IntStream;

/** Quick looks at a column's labels. */
final class Labels {
  private static final int SAMPLE = 300;
  private static final int FEWEST = 10;

  private Labels() {}

  /** The different filled ones. */
  static List<String> distinct(ColumnText cells) {
    return cells.labels().filter(label -> !label.isEmpty()).distinct().toList();
  }

  /** Whether they repeat too seldom to be categories. */
  static boolean areMostlyOwn(List<String> distinct, ColumnText cells) {
    return distinct.size() > FEWEST && 2 * distinct.size() > cells.census().filled();
  }

  /** Some at even intervals. */
  static List<String> sample(List<String> all) {
    int size = Math.min(SAMPLE, all.size());
    return IntStream.range(0, size)
        .mapToObj(i -> all.get((int) ((long) i * all.size() / size)))
        .toList();
  }

  /** The words that have no digit, as the parts of an id do. */
  static List<String> words(String label) {
    return Tokens.words(label).stream()
        .filter(word -> word.chars().noneMatch(Character::isDigit))
        .toList();
  }
}
