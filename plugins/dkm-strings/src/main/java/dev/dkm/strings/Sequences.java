package dev.dkm.strings;

import com.google.common.base.CharMatcher;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.RawValues;
import dev.dkm.api.spi.input.SavedState;
import dev.dkm.api.spi.input.ValueKind;
import dev.dkm.api.spi.input.Vocabulary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column's sequences: their substrings, their length and make-up and, if nearly all have one
 * length, the letter at each position.
 */
final class Sequences implements ValueKind.Analysis {
  /** The share of the sequences that have the same length, if they are aligned. */
  private static final double ALIGNED = 0.9;

  /**
   * The most letters at positions that are features of their own, which a model can weigh one by
   * one.
   */
  private static final int MOST_SITES = 400;

  private final String alphabet;
  private final Spectrum shorter;
  private final Spectrum longer;
  private final List<Bag> bags = new ArrayList<>();
  private final Vocabulary vocabulary;
  private final Components components;
  private final List<Site> sites;

  private record Site(int position, char letter) {}

  /** Runs of letters, each at its own position. */
  private static final class Positions implements Bag {
    private final int k;

    Positions(int k) {
      this.k = k;
    }

    @Override
    public String name() {
      return "positions" + k;
    }

    @Override
    public Map<String, Double> terms(String value) {
      return Bag.unit(
          IntStream.rangeClosed(0, value.length() - k)
              .boxed()
              .collect(Collectors.toMap(at -> at + value.substring(at, at + k), at -> 1.0)));
    }
  }

  Sequences(RawValues training, boolean nucleotides, Optional<SavedState> state) {
    alphabet = nucleotides ? "ACGT" : "ACDEFGHIKLMNPQRSTVWY";
    shorter = new Spectrum(nucleotides ? 3 : 2);
    longer = new Spectrum(nucleotides ? 6 : 3);
    bags.addAll(List.of(shorter, longer));
    vocabulary = new Vocabulary(training, value -> shorter.counts(value).keySet());
    components = new Components(longer, training, state);
    Multiset<Integer> lengths =
        LinkedHashMultiset.create(Lists.transform(training, String::length));
    int length = Collections.max(lengths.elementSet(), Comparator.comparingInt(lengths::count));
    boolean aligned = lengths.count(length) >= ALIGNED * training.size();
    if (aligned) {
      bags.addAll(List.of(new Positions(1), new Positions(shorter.k())));
    }
    sites = aligned ? sites(training, length) : List.of();
  }

  @Override
  public List<Bag> bags() {
    return Collections.unmodifiableList(bags);
  }

  @Override
  public Map<String, Feature.Role> measures() {
    Map<String, Feature.Role> measures = new LinkedHashMap<>();
    components.label(measures);
    Stream.of(
            Stream.of("log length"),
            alphabet.chars().mapToObj(letter -> "share of " + (char) letter),
            sites.stream().map(site -> site.letter + " at " + (site.position + 1)))
        .flatMap(names -> names)
        .forEach(name -> measures.put(name, Feature.Role.NUMBER));
    return measures;
  }

  @Override
  public double[] measure(RawValues values, int index) {
    String value = values.get(index);
    return Doubles.concat(
        components.of(values, index),
        new double[] {Math.log1p(value.length())},
        alphabet
            .chars()
            .mapToDouble(
                letter -> (double) CharMatcher.is((char) letter).countIn(value) / value.length())
            .toArray(),
        sites.stream()
            .mapToDouble(
                site ->
                    site.position < value.length() && value.charAt(site.position) == site.letter
                        ? 1
                        : 0)
            .toArray());
  }

  @Override
  public boolean isFamiliar(String value) {
    return vocabulary.covers(shorter.terms(value));
  }

  @Override
  public Set<String> pieces(String value) {
    Set<String> pieces =
        new TreeSet<>(Sets.union(shorter.counts(value).keySet(), longer.counts(value).keySet()));
    sites.stream()
        .filter(
            site -> site.position < value.length() && value.charAt(site.position) == site.letter)
        .forEach(site -> pieces.add(site.letter + " at " + (site.position + 1)));
    return pieces;
  }

  @Override
  public SavedState state() {
    return components.state();
  }

  /** Those that vary, in order; none if there are too many. */
  private static List<Site> sites(List<String> training, int length) {
    Multiset<Site> counts = LinkedHashMultiset.create();
    for (String value : Labels.sample(training)) {
      IntStream.range(0, Math.min(length, value.length()))
          .forEach(at -> counts.add(new Site(at, value.charAt(at))));
    }
    int all = Labels.sample(training).size();
    List<Site> varying =
        counts.elementSet().stream()
            .filter(site -> counts.count(site) < all)
            .sorted(Comparator.comparingInt(Site::position).thenComparing(Site::letter))
            .toList();
    return varying.size() <= MOST_SITES ? varying : List.of();
  }
}
