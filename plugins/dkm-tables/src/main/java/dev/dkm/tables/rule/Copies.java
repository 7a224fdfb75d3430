package dev.dkm.tables.rule;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.math.IntMath;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the rows that are copies of others, as a join or a repeated export makes them. Other equal
 * rows are evidence.
 */
final class Copies implements TableRule {
  /** With fewer different rows, equal ones are to be expected. */
  private static final int FEWEST_ROWS = 20;

  /** Different inputs for each different row, from which on the inputs tell the rows apart. */
  private static final double TELLING = 0.95;

  /**
   * The share of the rows that a duplication repeats, and the most of those whose inputs also have
   * another target.
   */
  private static final double NOTABLE = 0.1;

  /** A target with less than this share of the rows seldom repeats by chance. */
  private static final double RARE = 0.05;

  @Override
  public Optional<Repeats> repeats(Table table, Rows rows, Schema schema, int edition) {
    if (edition < 2) {
      return Optional.empty();
    }
    Optional<Repeats> copies = copies(table, rows, schema, edition);
    int at = 0;
    for (InputColumn column : schema.columns()) {
      if (!column.bags().isEmpty() && 2 * column.values().size() > rows.size()) {
        return Optional.of(together(rows, at, copies));
      }
      at += column.width();
    }
    return copies;
  }

  /**
   * The few rows that are about one text or molecule also share a fold, whatever their targets.
   * Else each would give the others away.
   */
  private static Repeats together(Rows rows, int feature, Optional<Repeats> copies) {
    double[] features = new double[rows.width()];
    List<Integer> first =
        new ArrayList<>(
            copies
                .map(Repeats::first)
                .orElseGet(() -> IntStream.range(0, rows.size()).boxed().toList()));
    IntStream.range(0, rows.size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                row -> {
                  rows.features(row, features);
                  return features[feature];
                }))
        .values()
        .stream()
        .filter(own -> own.size() < FEWEST_ROWS)
        .forEach(own -> own.forEach(row -> first.set(row, own.get(0))));
    return new Repeats(first, copies.map(Repeats::copies).orElse(Set.of()));
  }

  private static Optional<Repeats> copies(Table table, Rows rows, Schema schema, int edition) {
    long[] inputs = inputHashes(table, schema, rows);
    long[] targets = new long[inputs.length];
    Map<Long, List<Integer>> byHash = new LinkedHashMap<>();
    for (int row = 0; row < inputs.length; row++) {
      for (int target = 0; target < schema.targets().size(); target++) {
        targets[row] = mix(targets[row], rows.target(row, target));
      }
      byHash
          .computeIfAbsent(KeyedRandom.key(inputs[row], targets[row]), key -> new ArrayList<>(1))
          .add(row);
    }
    Collection<List<Integer>> equal = byHash.values();
    if (equal.size() < FEWEST_ROWS || equal.size() == inputs.length) {
      return Optional.empty();
    }
    Multiset<Long> sameInputs =
        HashMultiset.create(equal.stream().map(own -> inputs[own.get(0)]).toList());
    Multiset<Long> sameTargets =
        HashMultiset.create(equal.stream().map(own -> targets[own.get(0)]).toList());
    boolean telling = sameInputs.elementSet().size() >= TELLING * equal.size();
    int exports = equal.stream().mapToInt(List::size).reduce(0, IntMath::gcd);
    List<List<Integer>> repeated = equal.stream().filter(own -> own.size() > exports).toList();
    boolean duplicated =
        repeated.size() >= NOTABLE * equal.size()
            && repeated.stream().filter(own -> sameInputs.count(inputs[own.get(0)]) > 1).count()
                <= NOTABLE * repeated.size();
    // No accident repeats a few rows so much more than the others. In one fold they would swamp it.
    int pile = 5 * equal.stream().mapToInt(List::size).sorted().toArray()[equal.size() * 9 / 10];
    Integer[] first = new Integer[inputs.length];
    Set<Integer> copies = new HashSet<>();
    for (List<Integer> own : equal) {
      boolean together = telling && (edition < 3 || own.size() <= pile);
      boolean copied =
          together
              && (edition < 3
                  || duplicated
                  || sameTargets.count(targets[own.get(0)]) < RARE * equal.size());
      for (int i = 0; i < own.size(); i++) {
        first[own.get(i)] = own.get(together ? 0 : i / exports * exports);
        if (copied ? i > 0 : i % exports > 0) {
          copies.add(own.get(i));
        }
      }
    }
    return Optional.of(new Repeats(List.of(first), copies));
  }

  /** Serial numbers are left out, whatever their column is called. */
  private static long[] inputHashes(Table table, Schema schema, Rows examples) {
    boolean[] serial = new boolean[examples.width()];
    int at = 0;
    for (InputColumn input : schema.columns()) {
      serial[at] =
          input.features().get(0).role() == Feature.Role.NUMBER
              && new ColumnText(table, input.name()).isSerial();
      at += input.width();
    }
    double[] features = new double[serial.length];
    long[] hashes = new long[examples.size()];
    for (int row = 0; row < hashes.length; row++) {
      examples.features(row, features);
      for (int j = 0; j < features.length; j++) {
        hashes[row] = serial[j] ? hashes[row] : mix(hashes[row], features[j]);
      }
      for (int side = 0; side < schema.sides().size(); side++) {
        hashes[row] = mix(hashes[row], examples.side(row, side));
      }
    }
    return hashes;
  }

  private static long mix(long hash, double value) {
    return KeyedRandom.key(hash, Double.doubleToLongBits(value + 0.0));
  }
}
