package dev.dkm.tables.column;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Spread;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An indicator for each category.
 *
 * @param categories those with a feature of their own; a gap is the empty one
 * @param rare the others seen in training, which share all zeros with unknown ones
 * @param shares of the training rows in each; none under edition 1 of the rules
 */
record CategoryColumn(String name, List<String> categories, Set<String> rare, List<Double> shares)
    implements InputColumn {
  private record Choice(String name, List<String> among) implements Range {
    @Override
    public Column at(double[] places) {
      return Column.of(
          name,
          Arrays.stream(places)
              .mapToObj(
                  place -> among.get(Math.min(among.size() - 1, (int) (place * among.size()))))
              .toArray(String[]::new));
    }

    @Override
    public double[] places(ColumnText cells) {
      return cells
          .labels()
          .mapToDouble(label -> (among.indexOf(label) + 0.5) / among.size())
          .toArray();
    }
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY
        .withTexts("categories", categories)
        .withTexts("rare", rare)
        .withNumbers("shares", shares);
  }

  @Override
  public List<Feature> features() {
    return categories.stream()
        .map(category -> Feature.of(Feature.Role.INDICATOR, name + "=" + category))
        .toList();
  }

  @Override
  public int width() {
    return categories.size();
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    BitSet unseen = new BitSet();
    Set<String> unknown = new LinkedHashSet<>();
    Set<String> respelled = new LinkedHashSet<>();
    Map<String, Integer> places = new HashMap<>();
    int gaps = 0;
    for (int row = 0; row < cells.size(); row++) {
      String key = ColumnText.key(cells.label(row));
      int index = places.computeIfAbsent(key, this::index);
      if (index >= 0 && !categories.get(index).equals(key)) {
        respelled.add(key);
      }
      gaps += key.isEmpty() ? 1 : 0;
      unseen.set(row, index < 0 && rare.isEmpty() && !shares.isEmpty());
      if (index >= 0) {
        features.set(row, index, 1);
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
              + cells.first((int) cells.labels().takeWhile(label -> !label.isEmpty()).count())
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
              + where(cells, respelled)
              + ", read as the training categories that differ only in case, spaces or leading"
              + " zeros.");
    }
    if (!unknown.isEmpty()) {
      listener.warning(
          "Column '"
              + name
              + "' has values that training never saw, which count as unknown: "
              + where(cells, unknown)
              + ".");
    }
    return unseen;
  }

  @Override
  public double[] typical(double share) {
    double[] features = new double[width()];
    features[
            shares.isEmpty()
                ? (int) (share * width())
                : new Spread(List.of(), shares).index(share)] =
        1;
    return features;
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    return row -> {
      String key = ColumnText.key(cells.label(row));
      return key.isEmpty()
          ? Optional.of("gap")
          : isNew(key) ? Optional.of("unseen") : Optional.empty();
    };
  }

  @Override
  public Optional<Column> decode(Matrix features, double precision) {
    return Optional.of(
        Column.of(
            name,
            IntStream.range(0, features.rows())
                .mapToObj(
                    row ->
                        IntStream.range(0, width())
                            .filter(j -> features.get(row, j) > 0.5)
                            .mapToObj(categories::get)
                            .findFirst()
                            .orElse("(rare)"))
                .toArray(String[]::new)));
  }

  @Override
  public InputColumn extendedBy(ColumnText cells) {
    Stream<String> more =
        cells.labels().map(ColumnText::key).distinct().filter(key -> !key.isEmpty() && isNew(key));
    return new CategoryColumn(
        name, Stream.concat(categories.stream(), more).toList(), rare, shares);
  }

  @Override
  public Optional<Range> range(Optional<String> bounds) {
    List<String> known = categories.stream().filter(category -> !category.isEmpty()).toList();
    List<String> chosen =
        bounds
            .map(text -> known.contains(text) ? List.of(text) : List.of(text.split(":", -1)))
            .orElse(known);
    if (!known.containsAll(chosen)) {
      throw new InputException(
          "--bounds gives '%s' the categories %s; choose from %s, joined by colons.",
          name, chosen, known);
    }
    return Optional.of(new Choice(name, chosen));
  }

  private boolean isNew(String key) {
    return index(key) < 0 && !rare.contains(key);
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
            .filter(i -> loose(categories.get(i)).equals(loose(key)))
            .toArray();
    return alike.length == 1 ? alike[0] : -1;
  }

  /** A spreadsheet also strips a code's leading zeros. */
  private static String loose(String key) {
    return ColumnText.loose(key).replaceFirst("^0+(?=\\d+$)", "");
  }

  private static String where(ColumnText cells, Set<String> keys) {
    int[] found =
        IntStream.range(0, cells.size())
            .filter(row -> keys.contains(ColumnText.key(cells.label(row))))
            .toArray();
    return ColumnText.quoted(keys) + " in " + found.length + " rows" + cells.first(found[0]);
  }
}
