package dev.dkm.api.spi.input;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How many of some values have each term. It is counted when first asked. Threads may share it. */
public final class Vocabulary {
  /** The share of a value that its known terms must make up. */
  private static final double FAMILIAR = 1 / 3.0;

  private final List<String> values;
  private final Function<String, Set<String>> terms;
  private volatile @Nullable Map<String, Integer> counts;

  /** That of some distinct values. */
  public Vocabulary(List<String> values, Function<String, Set<String>> terms) {
    this.values = values;
    this.terms = terms;
  }

  /** The number of values. */
  public int size() {
    return values.size();
  }

  /** The number of those that have a term. */
  public int count(String term) {
    Map<String, Integer> known = counts;
    return (known != null ? known : counted()).getOrDefault(term, 0);
  }

  /** Whether the terms that it knows make up a fair share of some squared weights. */
  public boolean covers(Map<String, Double> weights) {
    double known = 0;
    double all = 0;
    for (Map.Entry<String, Double> term : weights.entrySet()) {
      double square = term.getValue() * term.getValue();
      known += count(term.getKey()) > 0 ? square : 0;
      all += square;
    }
    return known >= FAMILIAR * all;
  }

  private synchronized Map<String, Integer> counted() {
    Map<String, Integer> known = counts;
    if (known == null) {
      known = new HashMap<>();
      for (String value : values) {
        for (String term : terms.apply(value)) {
          known.merge(term, 1, Integer::sum);
        }
      }
      counts = known;
    }
    return known;
  }
}
