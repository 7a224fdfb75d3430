package dev.dkm.api.spi.input;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a model's file keeps of a fitted column or encoding, by name. A name that is absent reads as
 * an empty list.
 */
public record SavedState(Map<String, List<Double>> numbers, Map<String, List<String>> texts) {
  /** Nothing. */
  public static final SavedState EMPTY = new SavedState(Map.of(), Map.of());

  /** Copies the maps. */
  public SavedState {
    numbers = Collections.unmodifiableMap(new TreeMap<>(numbers));
    texts = Collections.unmodifiableMap(new TreeMap<>(texts));
  }

  /** This state with some numbers. */
  public SavedState withNumbers(String name, Collection<Double> values) {
    return new SavedState(put(numbers, name, values), texts);
  }

  /** This state with some text. */
  public SavedState withTexts(String name, Collection<String> values) {
    return new SavedState(numbers, put(texts, name, values));
  }

  /** The numbers of a name. */
  public List<Double> numbers(String name) {
    return numbers.getOrDefault(name, List.of());
  }

  /** The text of a name. */
  public List<String> texts(String name) {
    return texts.getOrDefault(name, List.of());
  }

  private static <T> Map<String, List<T>> put(
      Map<String, List<T>> map, String name, Collection<T> values) {
    Map<String, List<T>> more = new TreeMap<>(map);
    more.put(name, List.copyOf(values));
    return more;
  }
}
