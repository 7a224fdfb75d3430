package dev.dkm.tables.column;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Spread;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Many categories, as an index. Kernels look up whether two rows have the same, so neither time nor
 * memory grows with their number. The commonest few also have an indicator.
 *
 * @param known those that the model has learned from, the commonest first
 * @param values those, and then any others in the rows at hand
 * @param shares of the training rows in each
 */
record IndexedCategories(
    String name, Categories known, RawValues values, List<Double> shares, Bag bag)
    implements InputColumn {
  private static final int INDICATORS = 16;

  /** A category is its only term. */
  private static final class Whole implements Bag {
    @Override
    public String name() {
      return "category";
    }

    @Override
    public Map<String, Double> terms(String value) {
      return Map.of(value, 1.0);
    }
  }

  static IndexedCategories of(String name, List<String> categories, List<Double> shares) {
    RawValues values = new RawValues(categories);
    return new IndexedCategories(name, new Categories(values), values, shares, new Whole());
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY.withTexts("indexed", values).withNumbers("shares", shares);
  }

  @Override
  public List<Feature> features() {
    return Stream.concat(
            Stream.of(Feature.of(Feature.Role.INDEX, name)),
            values.stream()
                .limit(INDICATORS)
                .map(category -> Feature.of(Feature.Role.INDICATOR, name + "=" + category)))
        .toList();
  }

  @Override
  public int width() {
    return 1 + INDICATORS;
  }

  @Override
  public List<Bag> bags() {
    return List.of(bag);
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    for (int row = 0; row < cells.size(); row++) {
      int index = values.place(category(cells.label(row)));
      features.set(row, 0, Feature.ofIndex(index));
      if (index < INDICATORS) {
        features.set(row, 1 + index, 1);
      }
    }
    known.report(cells, key -> false, listener);
    return new BitSet();
  }

  @Override
  public double[] typical(double share) {
    int index = new Spread(List.of(), shares).index(share);
    return IntStream.range(0, width())
        .mapToDouble(j -> j == 0 ? Feature.ofIndex(index) : j == 1 + index ? 1 : 0)
        .toArray();
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    return row ->
        cells.label(row).isEmpty()
            ? Optional.of("gap")
            : Optional.of("unseen")
                .filter(flag -> known.place(ColumnText.key(cells.label(row))) < 0);
  }

  @Override
  public Optional<Column> decode(Matrix features, double precision) {
    return Optional.of(values.decode(name, features));
  }

  @Override
  public InputColumn extendedBy(ColumnText cells) {
    return new IndexedCategories(
        name, known, values.extendedBy(cells.labels().map(this::category)), shares, bag);
  }

  @Override
  public Optional<Range> range(Optional<String> bounds) {
    return Optional.of(known.all().range(name, bounds));
  }

  /** As training spelled it. */
  private String category(String label) {
    String key = ColumnText.key(label);
    int place = known.place(key);
    return place < 0 ? key : values.get(place);
  }
}
