package dev.dkm.api.spi.input;

import dev.dkm.api.data.Column;
import dev.dkm.api.math.Matrix;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that a column's {@link Feature.Role#INDEX} feature points to. Predicting extends the
 * list for a while, and so shares the training values and their terms, and copies none. Threads may
 * share it.
 */
public final class RawValues extends AbstractList<String> {
  /** Those of a column that has none. */
  public static final RawValues NONE = new RawValues(List.of());

  private final @Nullable RawValues earlier;
  private final int offset;
  private final List<String> own;
  private final Map<String, Integer> places = new HashMap<>();
  private final Map<Bag, AtomicReferenceArray<Terms>> terms = new ConcurrentHashMap<>();

  /** Distinct values. */
  public RawValues(List<String> values) {
    this(null, List.copyOf(values));
  }

  private RawValues(@Nullable RawValues earlier, List<String> own) {
    this.earlier = earlier;
    this.offset = earlier == null ? 0 : earlier.size();
    this.own = own;
    IntStream.range(0, own.size()).forEach(i -> places.put(own.get(i), offset + i));
  }

  @Override
  public String get(int index) {
    return earlier != null && index < offset ? earlier.get(index) : own.get(index - offset);
  }

  @Override
  public int size() {
    return offset + own.size();
  }

  /** A value's index, or -1. */
  public int place(String value) {
    Integer place = places.get(value);
    return place != null ? place : earlier == null ? -1 : earlier.place(value);
  }

  /** These values, and then the new ones among some others. */
  public RawValues extendedBy(Stream<String> values) {
    List<String> more = values.distinct().filter(value -> place(value) < 0).toList();
    return more.isEmpty() ? this : new RawValues(this, more);
  }

  /** A value's terms, which are kept for any equal bag. */
  public Terms terms(Bag bag, int index) {
    if (earlier != null && index < offset) {
      return earlier.terms(bag, index);
    }
    AtomicReferenceArray<Terms> known =
        terms.computeIfAbsent(bag, key -> new AtomicReferenceArray<>(own.size()));
    if (known.get(index - offset) == null) {
      known.set(index - offset, new Terms(bag.terms(get(index))));
    }
    return known.get(index - offset);
  }

  /**
   * The cells that some rows' features point to, as {@link InputColumn#decode} gives them. The
   * index is the first feature.
   */
  public Column decode(String name, Matrix features) {
    return Column.of(
        name,
        IntStream.range(0, features.rows())
            .mapToObj(row -> get(Feature.toIndex(features.get(row, 0))))
            .toArray(String[]::new));
  }
}
