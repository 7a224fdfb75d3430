package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.internal.Bounds;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.format.EncoderEntry;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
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

  /** The share of its range by which a value may lie beyond the training values without a flag. */
  private static final double MARGIN = 0.05;

  /** How the cells are read. */
  public enum Kind {
    NUMBER("NUMBER"),
    /** Training's dates said nothing of the order of day and month. */
    DATE("DATE"),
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
    // The first release's models kept no spread, so it is taken to be even.
    if (kind == Kind.CATEGORY) {
      features[at + (hasStandIns() ? spread.index(share) : (int) (share * width()))] = 1;
    } else {
      features[at] =
          hasStandIns() ? spread.values().get(spread.index(share)) : Math.sqrt(12) * (share - 0.5);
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
    double[] values = values(table);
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
              + "'"
              + column.first(
                  IntStream.range(0, values.length)
                      .filter(row -> Double.isNaN(values[row]))
                      .findFirst()
                      .orElseThrow())
              + " with "
              + (unseen.isEmpty()
                  ? "the training mean."
                  : "the range of its training values, which widens their predictions."));
    }
    return unseen;
  }

  /**
   * The lowest and highest training values in the column's own units; for a model that kept none,
   * some standard deviations from the mean.
   */
  public Bounds range(double deviations) {
    return spread.values().isEmpty()
        ? new Bounds(scaling.decode(-deviations), scaling.decode(deviations))
        : new Bounds(rounded(spread.lowest(), 1e-12), rounded(spread.highest(), 1e-12));
  }

  /** With a feature for each category of a table that it has never seen. */
  public InputColumn withCategoriesOf(Table table) {
    if (kind != Kind.CATEGORY) {
      return this;
    }
    List<String> more =
        new ColumnText(table, name)
            .labels()
            .map(ColumnText::key)
            .distinct()
            .filter(key -> !key.isEmpty() && index(key) < 0 && !rare.contains(key))
            .toList();
    return new InputColumn(
        name,
        kind,
        scaling,
        gapFlag,
        Stream.concat(categories.stream(), more.stream()).toList(),
        rare,
        spread,
        limited);
  }

  /** Whether training saw whole numbers only. */
  public boolean isWhole() {
    return !spread.values().isEmpty()
        && spread.values().stream().allMatch(value -> rounded(value, 1e-12) % 1 == 0);
  }

  /** A number, or a date in days; NaN for a gap. */
  public double[] values(Table table) {
    ColumnText column = new ColumnText(table, name);
    return kind == Kind.NUMBER
        ? column.numbers(true)
        : column.days(
            kind == Kind.DATE ? column.isDayFirst().orElse(true) : kind == Kind.DATE_DAY_FIRST);
  }

  /** What is unusual in each row's cell; most often nothing. */
  IntFunction<Optional<String>> flags(Table table) {
    ColumnText column = new ColumnText(table, name);
    if (kind == Kind.CATEGORY) {
      return row -> {
        String key = ColumnText.key(column.label(row));
        return Optional.of(key.isEmpty() ? "gap:" : "unseen:")
            .filter(flag -> key.isEmpty() || (index(key) < 0 && !rare.contains(key)))
            .map(flag -> flag + name);
      };
    }
    double[] values = values(table);
    Bounds range = range(4);
    double margin = MARGIN * (range.ceiling() - range.floor());
    return row ->
        Double.isNaN(values[row])
            ? Optional.of("gap:" + name)
            : values[row] < range.floor() - margin || values[row] > range.ceiling() + margin
                ? Optional.of("outside:" + name)
                : Optional.empty();
  }

  /**
   * A category's place, or -1. One that differs only in case or spaces matches if no other does.
   */
  private int index(String key) {
    int exact = categories.indexOf(key);
    if (exact >= 0 || rare.contains(key)) {
      return exact;
    }
    int[] alike =
        IntStream.range(0, categories.size())
            .filter(i -> ColumnText.loose(categories.get(i)).equals(ColumnText.loose(key)))
            .toArray();
    return alike.length == 1 ? alike[0] : -1;
  }

  /**
   * The cells that gave some rows' features, which are known to a share of the standard deviation.
   */
  Column decode(Matrix features, int at, double precision) {
    IntStream rows = IntStream.range(0, features.rows());
    if (kind == Kind.CATEGORY) {
      return Column.of(
          name,
          rows.mapToObj(
                  row ->
                      IntStream.range(0, width())
                          .filter(j -> features.get(row, at + j) > 0.5)
                          .mapToObj(categories::get)
                          .findFirst()
                          .orElse("(rare)"))
              .toArray(String[]::new));
    }
    return column(
        rows.mapToDouble(
                row -> {
                  double value = features.get(row, at);
                  double edge =
                      limited
                          ? Math.max(spread.lowest(), Math.min(spread.highest(), value))
                          : value;
                  return gapFlag && features.get(row, at + 1) > 0.5
                      ? Double.NaN
                      : rounded(
                          edge + Math.copySign(Math.expm1(Math.abs(value - edge)), value - edge),
                          precision);
                })
            .toArray());
  }

  /**
   * A column of this one's name with these numbers or days, spelled so that it can be read in only
   * one way.
   */
  public Column column(double[] values) {
    return kind == Kind.NUMBER
        ? Column.of(name, values)
        : Column.of(name, Arrays.stream(values).mapToObj(Dates::spell).toArray(String[]::new));
  }

  /** A feature in the column's units, without the digits that scaling has made up. */
  private double rounded(double feature, double precision) {
    double least =
        Math.max(
            precision * scaling.sd() * Math.max(1, Math.abs(feature)),
            1e-14 * Math.abs(scaling.mean()));
    return BigDecimal.valueOf(scaling.decode(feature))
        .setScale(-(int) Math.ceil(Math.log10(least)), RoundingMode.HALF_EVEN)
        .doubleValue();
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
    Set<String> respelled = new LinkedHashSet<>();
    Map<String, Integer> places = new HashMap<>();
    int gaps = 0;
    for (int row = 0; row < rows; row++) {
      String key = ColumnText.key(column.label(row));
      int index = places.computeIfAbsent(key, this::index);
      if (index >= 0 && !categories.get(index).equals(key)) {
        respelled.add(key);
      }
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
              + "'"
              + column.first((int) column.labels().takeWhile(label -> !label.isEmpty()).count())
              + " as "
              + (unseen.isEmpty() || categories.contains("")
                  ? "a category of their own."
                  : "unknown, which widens their predictions."));
    }
    if (!respelled.isEmpty()) {
      listener.note(
          "Column '"
              + name
              + "' has "
              + Phrases.list(respelled)
              + where(column, rows, respelled)
              + ", read as the training categories that differ only in case or spaces.");
    }
    if (!unknown.isEmpty()) {
      listener.warning(
          "Column '"
              + name
              + "' has values that training never saw, which count as unknown: "
              + Phrases.list(unknown)
              + where(column, rows, unknown)
              + ".");
    }
    return unseen;
  }

  private static String where(ColumnText column, int rows, Set<String> keys) {
    int[] found =
        IntStream.range(0, rows)
            .filter(row -> keys.contains(ColumnText.key(column.label(row))))
            .toArray();
    return " in " + found.length + " rows" + column.first(found[0]);
  }
}
