package dev.dkm.tables.column;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Spread;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * An indicator for each category.
 *
 * @param categories those with a feature of their own; a gap is the empty one
 * @param rare the others seen in training, which share all zeros with unknown ones
 * @param shares of the training rows in each; none under edition 1 of the rules
 */
record CategoryColumn(String name, Categories categories, Set<String> rare, List<Double> shares)
    implements InputColumn {
  CategoryColumn(String name, List<String> categories, Set<String> rare, List<Double> shares) {
    this(name, new Categories(new RawValues(categories)), rare, shares);
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY
        .withTexts("categories", categories.all())
        .withTexts("rare", rare)
        .withNumbers("shares", shares);
  }

  @Override
  public List<Feature> features() {
    return categories.all().stream()
        .map(category -> Feature.of(Feature.Role.INDICATOR, name + "=" + category))
        .toList();
  }

  @Override
  public int width() {
    return categories.all().size();
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    BitSet unseen = new BitSet();
    BitSet gaps = new BitSet();
    Map<String, Integer> places = new HashMap<>();
    for (int row = 0; row < cells.size(); row++) {
      String label = cells.label(row);
      int index = places.computeIfAbsent(label, own -> index(ColumnText.key(own)));
      gaps.set(row, label.isEmpty());
      unseen.set(row, index < 0 && rare.isEmpty() && !shares.isEmpty());
      if (index >= 0) {
        features.set(row, index, 1);
      }
    }
    if (!gaps.isEmpty()) {
      listener.note(
          "Read "
              + gaps.cardinality()
              + " empty cells in column '"
              + name
              + "'"
              + cells.first(gaps.nextSetBit(0))
              + " as "
              + (unseen.isEmpty() || index("") >= 0
                  ? "a category of their own."
                  : "unknown, which widens their predictions."));
    }
    categories.report(cells, rare::contains, listener);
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
                            .mapToObj(categories.all()::get)
                            .findFirst()
                            .orElse("(rare)"))
                .toArray(String[]::new)));
  }

  @Override
  public InputColumn extendedBy(ColumnText cells) {
    return new CategoryColumn(
        name,
        categories
            .all()
            .extendedBy(
                cells.labels().map(ColumnText::key).filter(key -> !key.isEmpty() && isNew(key))),
        rare,
        shares);
  }

  @Override
  public Optional<Range> range(Optional<String> bounds) {
    return Optional.of(categories.all().range(name, bounds));
  }

  private boolean isNew(String key) {
    return index(key) < 0 && !rare.contains(key);
  }

  private int index(String key) {
    return rare.contains(key) ? -1 : categories.place(key);
  }
}
