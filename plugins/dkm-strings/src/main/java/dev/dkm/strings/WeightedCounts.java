package dev.dkm.strings;

import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Vocabulary;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A text's counts of some parts: logarithmic, and weighted by how few of the training texts have
 * each.
 */
final class WeightedCounts implements Bag {
  private final String name;
  private final Function<String, Map<String, Double>> counter;
  private final Vocabulary vocabulary;

  WeightedCounts(
      String name, List<String> training, Function<String, Map<String, Double>> counter) {
    this.name = name;
    this.counter = counter;
    this.vocabulary = new Vocabulary(training, text -> counter.apply(text).keySet());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Map<String, Double> terms(String value) {
    Map<String, Double> weights = counter.apply(value);
    weights.replaceAll(
        (term, count) ->
            (count == 1 ? 1 : 1 + Math.log(count))
                * (1 + Math.log((vocabulary.size() + 1.0) / (vocabulary.count(term) + 1))));
    return Bag.unit(weights);
  }

  boolean isFamiliar(String value) {
    return vocabulary.covers(terms(value));
  }
}
