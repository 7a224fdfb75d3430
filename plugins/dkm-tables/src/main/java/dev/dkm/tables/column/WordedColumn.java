package dev.dkm.tables.column;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Measurements among which a few words, such as {@code pending}, stand for gaps. */
record WordedColumn(InputColumn numbers, List<String> words) implements InputColumn {
  /** Offers such columns. */
  static final class Kind implements ColumnKind {
    private static final int MOST_WORDS = 10;

    /** With so few different numbers, the words are more codes among them. */
    private static final int FEW_NUMBERS = 10;

    private final ColumnKind limited = new LimitColumn.Kind();
    private final ColumnKind plain = new NumberKind();

    @Override
    public int suitability(ColumnText cells) {
      ColumnText.Census census = cells.census();
      if (census.numbers() <= FEW_NUMBERS || census.numbers() + census.marks() == census.filled()) {
        return 0;
      }
      List<String> words = words(cells);
      ColumnText rest = cells.withGaps(words);
      return !words.isEmpty()
              && words.size() <= MOST_WORDS
              && kind(rest).suitability(rest) > 0
              && rest.labels().distinct().count() > FEW_NUMBERS + 1
          ? 37
          : 0;
    }

    @Override
    public Verdict fit(ColumnText cells, Request request) {
      List<String> words = words(cells);
      ColumnText rest = cells.withGaps(words);
      Verdict own = kind(rest).fit(rest, request);
      return own.column()
          .map(
              numbers ->
                  new Verdict(
                      Optional.of(new WordedColumn(numbers, words)),
                      own.description()
                          + ", with "
                          + ColumnText.quoted(words)
                          + " as gaps (--categorical changes that)",
                      true))
          .orElse(own);
    }

    @Override
    public InputColumn restore(String name, SavedState state) {
      return new WordedColumn(
          (state.texts(LIMITED).isEmpty() ? plain : limited).restore(name, state),
          state.texts(WORDS));
    }

    private ColumnKind kind(ColumnText cells) {
      return limited.suitability(cells) > 0 ? limited : plain;
    }

    /** One that stands only once may be a slip, and the column's own name is a repeated header. */
    private static List<String> words(ColumnText cells) {
      return cells
          .labels()
          .filter(
              label ->
                  label.matches("\\P{N}*\\p{L}\\P{N}*")
                      && !label.matches("(?i)[+-]?inf(inity)?")
                      && !label.equals(cells.name()))
          .collect(Collectors.groupingBy(label -> label, TreeMap::new, Collectors.counting()))
          .entrySet()
          .stream()
          .filter(word -> word.getValue() > 1)
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  private static final String WORDS = "words";
  private static final String LIMITED = "limited";

  @Override
  public String name() {
    return numbers.name();
  }

  @Override
  public List<Feature> features() {
    return numbers.features();
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    return numbers.encode(cells.withGaps(words), features, listener);
  }

  @Override
  public SavedState state() {
    return numbers
        .state()
        .withTexts(WORDS, words)
        .withTexts(LIMITED, numbers instanceof LimitColumn ? List.of(LIMITED) : List.of());
  }

  @Override
  public double[] typical(double share) {
    return numbers.typical(share);
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    return numbers.flags(cells.withGaps(words));
  }

  @Override
  public Optional<Column> decode(Matrix features, double precision) {
    return numbers.decode(features, precision);
  }

  @Override
  public Column respelled(ColumnText cells) {
    return numbers.respelled(cells.withGaps(words));
  }

  @Override
  public Optional<Range> range(Optional<String> bounds) {
    return numbers.range(bounds);
  }
}
