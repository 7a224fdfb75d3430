package dev.dkm.strings;

import com.google.common.base.CharMatcher;
import dev.dkm.api.Option;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.api.spi.input.ValueKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** DNA, RNA or protein. Case and spaces do not matter, and RNA's U is DNA's T. */
record SequenceKind(Option<List<String>> listing) implements ValueKind {
  static final String ID = "sequence";
  private static final int LONGEST = 1_000_000;

  /** Shorter runs of letters are more often words or codes. */
  private static final int SHORTEST = 7;

  /** Fewer different ones are categories, unless they seldom repeat. */
  private static final int FEW = 64;

  private static final CharMatcher ALLOWED =
      CharMatcher.inRange('A', 'Z').or(CharMatcher.anyOf("*-.")).precomputed();
  private static final CharMatcher BASES = CharMatcher.anyOf("ACGTUN-");

  /** The twenty usual amino acids. Words and random codes have many of the other six letters. */
  private static final CharMatcher RESIDUES = CharMatcher.anyOf("ACDEFGHIKLMNPQRSTVWY*-");

  @Override
  public int suitability(ColumnText cells) {
    if (!cells.census().isText()) {
      return 0;
    }
    List<String> distinct = Labels.distinct(cells);
    List<String> sample = Labels.sample(distinct).stream().map(SequenceKind::bare).toList();
    return (distinct.size() > FEW || Labels.areMostlyOwn(distinct, cells))
            && sample.stream().mapToInt(String::length).average().orElse(0) >= SHORTEST
            && (areNucleotides(sample) || share(sample, RESIDUES) > 0.98)
        ? 15
        : 0;
  }

  @Override
  public Optional<Option<List<String>>> option() {
    return Optional.of(listing);
  }

  @Override
  public String noun() {
    return "sequences";
  }

  @Override
  public String value(ColumnText cells, int row) {
    String letters = bare(cells.label(row));
    if (letters.length() > LONGEST) {
      throw cells.wrong(row, "within the limit of 1,000,000 letters for a sequence; split it");
    }
    if (!ALLOWED.matchesAllOf(letters)) {
      throw cells.wrong(
          row,
          "a sequence, since it holds '"
              + ALLOWED.removeFrom(letters).charAt(0)
              + "'; correct or empty the cell, or train with --text for the column");
    }
    return letters.replace('U', 'T').replace('.', '-');
  }

  @Override
  public Analysis analyse(RawValues training, Optional<SavedState> state) {
    return new Sequences(training, areNucleotides(Labels.sample(training)), state);
  }

  private static String bare(String label) {
    return CharMatcher.whitespace().removeFrom(label).toUpperCase(Locale.ROOT);
  }

  private static boolean areNucleotides(List<String> sample) {
    return share(sample, BASES) > 0.97;
  }

  private static double share(List<String> sample, CharMatcher letters) {
    return sample.stream().mapToDouble(letters::countIn).sum()
        / sample.stream().mapToDouble(String::length).sum();
  }
}
