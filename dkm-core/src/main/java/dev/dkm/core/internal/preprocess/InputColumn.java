package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.data.Table;
import dev.dkm.core.internal.format.EncoderEntry;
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
 */
public record InputColumn(
    String name,
    Kind kind,
    Scaling scaling,
    boolean gapFlag,
    List<String> categories,
    Set<String> rare) {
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

  static InputColumn of(EncoderEntry.InputEntry entry) {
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
        new TreeSet<>(entry.rare()));
  }

  EncoderEntry.InputEntry toEntry() {
    return new EncoderEntry.InputEntry(
        name, kind.id, scaling.toEntry(), gapFlag, categories, List.copyOf(rare));
  }

  public int width() {
    return kind == Kind.CATEGORY ? categories.size() : gapFlag ? 2 : 1;
  }

  /** Writes this column's features for every row, starting at {@code at} and {@code step} apart. */
  void encode(Table table, double[] features, int at, int step, Listener listener) {
    ColumnText column = new ColumnText(table, name);
    if (kind == Kind.CATEGORY) {
      encodeCategories(column, table.rows(), features, at, step, listener);
      return;
    }
    double[] values =
        kind == Kind.NUMBER ? column.numbers() : column.days(kind == Kind.DATE_DAY_FIRST);
    int gaps = 0;
    for (int row = 0; row < values.length; row++) {
      if (!Double.isNaN(values[row])) {
        features[at + row * step] =
            Math.max(-FARTHEST, Math.min(FARTHEST, scaling.encode(values[row])));
      } else {
        gaps++;
        if (gapFlag) {
          features[at + row * step + 1] = 1;
        }
      }
    }
    if (gaps > 0) {
      listener.note(
          "Filled " + gaps + " empty cells in column '" + name + "' with the training mean.");
    }
  }

  private void encodeCategories(
      ColumnText column, int rows, double[] features, int at, int step, Listener listener) {
    Set<String> unknown = new LinkedHashSet<>();
    int gaps = 0;
    for (int row = 0; row < rows; row++) {
      String key = ColumnText.key(column.label(row));
      int index = categories.indexOf(key);
      gaps += key.isEmpty() ? 1 : 0;
      if (index >= 0) {
        features[at + row * step + index] = 1;
      } else if (!key.isEmpty() && !rare.contains(key)) {
        unknown.add(key);
      }
    }
    if (gaps > 0) {
      listener.note(
          "Read " + gaps + " empty cells in column '" + name + "' as a category of their own.");
    }
    if (!unknown.isEmpty()) {
      listener.warning(
          "Column '"
              + name
              + "' has values that training never saw, which count as unknown: "
              + Phrases.list(unknown)
              + ".");
    }
  }
}
