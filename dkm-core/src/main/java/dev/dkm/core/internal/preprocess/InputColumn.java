package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.data.Table;
import dev.dkm.core.internal.format.EncoderEntry;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * How one column becomes features.
 *
 * @param gapFlag whether a second feature marks the gaps, which are filled with the mean
 * @param categories those with a feature of their own; a gap is the empty one
 * @param rare the other categories seen in training, which share all zeros with unknown ones
 * @param spread none under edition 1 of the rules
 * @param limited whether training had wild values, so that distance beyond the spread counts by its
 *     logarithm
 */
public record InputColumn(
    String name,
    Kind kind,
    Scaling scaling,
    boolean gapFlag,
    List<String> categories,
    Set<String> rare,
    Spread spread,
    boolean limited) {
  /** Standard deviations beyond which a value could overflow a kernel, and is cut off. */
  private static final double FARTHEST = 1e6;

  /** How the cells are read. */
  public enum Kind {
    NUMBER("NUMBER"),
    DATE_DAY_FIRST("DATE_DAY_FIRST"),
    DATE_MONTH_FIRST("DATE_MONTH_FIRST"),
    CATEGORY("CATEGORY");

    /** Files hold this, and not the constant's name. */
    private final String id;

    Kind(String id) {
      this.id = id;
    }
  }

  public static InputColumn of(EncoderEntry.InputEntry entry) {
    Kind kind =
        Stream.of(Kind.values())
            .filter(known -> known.id.equals(entry.kind()))
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException(
                        "Column '%s' is of the kind %s, which this dkm does not know; upgrade dkm.",
                        entry.name(), entry.kind()));
    return new InputColumn(
        entry.name(),
        kind,
        Scaling.of(entry.scaling()),
        entry.gapFlag(),
        entry.categories(),
        new TreeSet<>(entry.rare()),
        new Spread(entry.values(), entry.shares()),
        entry.limited());
  }

  public EncoderEntry.InputEntry toEntry() {
    return new EncoderEntry.InputEntry(
        name,
        kind.id,
        scaling.toEntry(),
        gapFlag,
        categories,
        List.copyOf(rare),
        spread.values(),
        spread.shares(),
        limited);
  }

  public int width() {
    return kind == Kind.CATEGORY ? categories.size() : gapFlag ? 2 : 1;
  }

  /** Writes the features of a training value, which a share of the rows lies below. */
  void standIn(double share, double[] features, int at) {
    int index = spread.index(share);
    if (kind == Kind.CATEGORY) {
      features[at + index] = 1;
    } else {
      features[at] = spread.values().get(index);
    }
  }

  /**
   * Writes this column's features for every row, starting at {@code at} and {@code step} apart.
   *
   * @return the rows with a gap or a category of which training saw no example
   */
  BitSet encode(Table table, double[] features, int at, int step, Listener listener) {
    ColumnText column = new ColumnText(table, name);
    if (kind == Kind.CATEGORY) {
      return encodeCategories(column, table.rows(), features, at, step, listener);
    }
    BitSet unseen = new BitSet();
    double[] values =
        kind == Kind.NUMBER ? column.numbers() : column.days(kind == Kind.DATE_DAY_FIRST);
    int gaps = 0;
    for (int row = 0; row < values.length; row++) {
      if (!Double.isNaN(values[row])) {
        features[at + row * step] = feature(values[row]);
      } else {
        gaps++;
        unseen.set(row, !gapFlag && hasStandIns());
        if (gapFlag) {
          features[at + row * step + 1] = 1;
        }
      }
    }
    if (gaps > 0) {
      listener.note(
          "Filled "
              + gaps
              + " empty cells in column '"
              + name
              + "' with "
              + (unseen.isEmpty()
                  ? "the training mean."
                  : "the range of its training values, which widens their predictions."));
    }
    return unseen;
  }

  private boolean hasStandIns() {
    return !spread.shares().isEmpty();
  }

  private double feature(double value) {
    double scaled = Math.max(-FARTHEST, Math.min(FARTHEST, scaling.encode(value)));
    if (!limited) {
      return scaled;
    }
    double edge = Math.max(spread.lowest(), Math.min(spread.highest(), scaled));
    return edge + Math.copySign(StrictMath.log1p(Math.abs(scaled - edge)), scaled - edge);
  }

  private BitSet encodeCategories(
      ColumnText column, int rows, double[] features, int at, int step, Listener listener) {
    BitSet unseen = new BitSet();
    Set<String> unknown = new LinkedHashSet<>();
    int gaps = 0;
    for (int row = 0; row < rows; row++) {
      String key = ColumnText.key(column.label(row));
      int index = categories.indexOf(key);
      gaps += key.isEmpty() ? 1 : 0;
      unseen.set(row, index < 0 && rare.isEmpty() && hasStandIns());
      if (index >= 0) {
        features[at + row * step + index] = 1;
      } else if (!key.isEmpty() && !rare.contains(key)) {
        unknown.add(key);
      }
    }
    if (gaps > 0) {
      listener.note(
          "Read "
              + gaps
              + " empty cells in column '"
              + name
              + "' as "
              + (unseen.isEmpty() || categories.contains("")
                  ? "a category of their own."
                  : "unknown, which widens their predictions."));
    }
    if (!unknown.isEmpty()) {
      listener.warning(
          "Column '"
              + name
              + "' has values that training never saw, which count as unknown: "
              + Phrases.list(unknown)
              + ".");
    }
    return unseen;
  }
}
