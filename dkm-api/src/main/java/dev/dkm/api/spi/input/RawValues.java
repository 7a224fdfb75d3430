package dev.dkm.api.spi.input;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.internal.Phrases;
import dev.dkm.api.math.Matrix;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;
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

  /** Each loose spelling's index, or -1 if several values have it. It is made when first needed. */
  private volatile @Nullable Map<String, Integer> alike;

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

  /**
   * The same, where one that differs only in case, spaces or leading zeros matches if no other
   * does. A spreadsheet changes all three.
   */
  public int loosePlace(String value) {
    int place = place(value);
    if (place >= 0) {
      return place;
    }
    Map<String, Integer> known = alike;
    if (known == null) {
      known =
          IntStream.range(0, size())
              .boxed()
              .collect(Collectors.toMap(i -> loose(get(i)), i -> i, (a, b) -> -1));
      alike = known;
    }
    return known.getOrDefault(loose(value), -1);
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

  /** As {@link InputColumn#range}: all of them, or those that the bounds list. */
  public InputColumn.Range range(String name, Optional<String> bounds) {
    List<String> chosen =
        bounds
            .map(text -> place(text) >= 0 ? List.of(text) : List.of(text.split(":", -1)))
            .orElseGet(this::filled);
    if (chosen.stream().anyMatch(value -> value.isEmpty() || place(value) < 0)) {
      throw new InputException(
          "--bounds gives '%s' the categories %s; choose from %s, joined by colons.",
          name, chosen, Phrases.list(filled()));
    }
    return new Choice(name, NONE.extendedBy(chosen.stream()));
  }

  private static String loose(String value) {
    return ColumnText.loose(value).replaceFirst("^0+(?=\\d+$)", "");
  }

  private List<String> filled() {
    return stream().filter(value -> !value.isEmpty()).toList();
  }

  private record Choice(String name, RawValues among) implements InputColumn.Range {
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
          .mapToDouble(label -> (among.place(label) + 0.5) / among.size())
          .toArray();
    }
  }
}
