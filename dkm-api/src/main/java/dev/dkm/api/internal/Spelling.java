package dev.dkm.api.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The name that the fewest edits reach, whatever the case; none if over half of it differs. */
  public static Optional<String> nearest(String typed, Collection<String> names) {
    return names.stream()
        .filter(
            name ->
                Math.abs(name.length() - typed.length()) <= name.length()
                    && 2 * edits(typed, name) <= Math.max(typed.length(), name.length()))
        .min(Comparator.comparingInt(name -> edits(typed, name)));
  }

  /** Insertions, deletions, changes and swaps of neighbours. */
  private static int edits(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[][] d = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          d[i][j] = i + j;
          continue;
        }
        d[i][j] =
            Math.min(
                Math.min(d[i - 1][j], d[i][j - 1]) + 1,
                d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
        }
      }
    }
    return d[a.length()][b.length()];
  }
}
