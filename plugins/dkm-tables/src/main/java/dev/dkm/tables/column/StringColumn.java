package dev.dkm.tables.column;

import dev.dkm.api.Listener;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.SavedState;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Text, whose one feature points to it in a list of values. Predicting extends the list for a
 * while, and so shares the training values and copies none.
 */
final class StringColumn implements InputColumn {
  private final String name;
  private final @Nullable StringColumn earlier;
  private final int offset;
  private final List<String> own;
  private final Map<String, Integer> places = new HashMap<>();

  StringColumn(String name, List<String> values) {
    this(name, null, values);
  }

  private StringColumn(String name, @Nullable StringColumn earlier, List<String> own) {
    this.name = name;
    this.earlier = earlier;
    this.offset = earlier == null ? 0 : earlier.values().size();
    this.own = own;
    IntStream.range(0, own.size()).forEach(i -> places.put(own.get(i), offset + i));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Feature> features() {
    return List.of(Feature.of(Feature.Role.INDEX, name));
  }

  @Override
  public BitSet encode(ColumnText cells, Output features, Listener listener) {
    for (int row = 0; row < cells.size(); row++) {
      features.set(row, 0, Feature.ofIndex(place(cells.label(row))));
    }
    return new BitSet();
  }

  @Override
  public SavedState state() {
    return SavedState.EMPTY.withTexts("values", values());
  }

  @Override
  public double[] typical(double share) {
    return new double[] {Feature.ofIndex((int) (share * values().size()))};
  }

  @Override
  public IntFunction<Optional<String>> flags(ColumnText cells) {
    return row -> Optional.of("gap").filter(flag -> cells.label(row).isEmpty());
  }

  @Override
  public Optional<Column> decode(Matrix features, double precision) {
    return Optional.of(
        Column.of(
            name,
            Arrays.stream(features.toArray())
                .mapToObj(index -> value(Feature.toIndex(index)))
                .toArray(String[]::new)));
  }

  @Override
  public InputColumn extendedBy(ColumnText cells) {
    List<String> more = cells.labels().distinct().filter(value -> place(value) < 0).toList();
    return more.isEmpty() ? this : new StringColumn(name, this, more);
  }

  @Override
  public List<String> values() {
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return value(index);
      }

      @Override
      public int size() {
        return offset + own.size();
      }
    };
  }

  private String value(int index) {
    return earlier != null && index < offset ? earlier.value(index) : own.get(index - offset);
  }

  private int place(String value) {
    Integer place = places.get(value);
    return place != null ? place : earlier == null ? -1 : earlier.place(value);
  }
}
