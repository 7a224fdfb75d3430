package dev.dkm.strings;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Doubles;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.api.spi.input.ValueKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** A column's texts: their words, their spelling, and a few measures of their form. */
final class Texts implements ValueKind.Analysis {
  /** From this mean length on, texts have a form of their own. */
  private static final int LONG = 40;

  private static final Map<String, IntPredicate> SHARES =
      ImmutableMap.of(
          "share of digits",
          Character::isDigit,
          "share of capitals",
          Character::isUpperCase,
          "share of signs",
          c -> !Character.isLetterOrDigit(c) && !Character.isWhitespace(c));
  private final WeightedCounts characters;
  private final List<Bag> bags;
  private final Components components;
  private final boolean hasForm;

  Texts(RawValues training, Optional<SavedState> state) {
    characters = new WeightedCounts("characters", training, Tokens::characters);
    bags = List.of(new WeightedCounts("words", training, Tokens::wordCounts), characters);
    components = new Components(characters, training, state);
    hasForm = training.stream().mapToInt(String::length).average().orElse(0) >= LONG;
  }

  @Override
  public List<Bag> bags() {
    return bags;
  }

  @Override
  public Map<String, Feature.Role> measures() {
    Map<String, Feature.Role> measures = new LinkedHashMap<>();
    components.label(measures);
    Stream.concat(Stream.of("log length"), SHARES.keySet().stream())
        .filter(name -> hasForm)
        .forEach(name -> measures.put(name, Feature.Role.NUMBER));
    return measures;
  }

  @Override
  public double[] measure(RawValues values, int index) {
    String text = values.get(index);
    return Doubles.concat(
        components.of(values, index),
        !hasForm
            ? new double[0]
            : DoubleStream.concat(
                    DoubleStream.of(Math.log1p(text.length())),
                    SHARES.values().stream()
                        .mapToDouble(
                            kind ->
                                (double) text.codePoints().filter(kind).count()
                                    / Math.max(1, text.length())))
                .toArray());
  }

  @Override
  public boolean isFamiliar(String value) {
    return characters.isFamiliar(value);
  }

  @Override
  public Set<String> pieces(String value) {
    return new TreeSet<>(Tokens.words(value));
  }

  @Override
  public SavedState state() {
    return components.state();
  }
}
