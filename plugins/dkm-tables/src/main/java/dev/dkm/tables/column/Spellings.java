package dev.dkm.tables.column;

import dev.dkm.api.data.ColumnText;

/** When labels that differ only in case or spaces mean the same. */
public final class Spellings {
  private Spellings() {}

  /**
   * Whether a {@link ColumnText#loose} label is long enough for that. The genotypes AA, Aa and aa
   * are no spellings of one word.
   */
  public static boolean isWord(String loose) {
    return loose.length() > 2;
  }
}
