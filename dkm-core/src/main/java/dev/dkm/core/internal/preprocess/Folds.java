package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.input.Splitter;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deals rows into folds: groups stay whole, and otherwise copies do and each class or range of the
 * target is spread evenly. A {@link Splitter} may deal them instead.
 */
public final class Folds {
  private static final int ASIDE = -1;

  /** Whether a fold's training rows are only those of the folds after it. */
  private final boolean forward;

  private final int[] fold;
  private final int count;
  private final int independent;
  private final Set<Integer> copies;

  /** First sets a share of the rows aside, which are then in no fold. */
  public Folds(
      TrainingData prepared,
      Rows examples,
      Options options,
      int count,
      double aside,
      Rules rules,
      Optional<Splitter> splitter) {
    int rows = examples.size();
    this.fold =
        splitter
            .map(own -> own.deal(examples, options, count, aside))
            .orElseGet(() -> new int[rows]);
    this.count = count;
    Optional<TableRule.Repeats> repeats =
        count > 1 || aside > 0 || options.hasAny(Option.VALIDATION)
            ? prepared.repeats(examples, rules)
            : Optional.empty();
    IntUnaryOperator first = row -> repeats.map(found -> found.first().get(row)).orElse(row);
    this.copies = repeats.map(TableRule.Repeats::copies).orElse(Set.of());
    this.forward = splitter.isPresent();
    if (forward) {
      this.independent = rows;

      return;
    }
    int[] shuffled = KeyedRandom.of(options.get(Option.SEED).orElse(0), "folds").permutation(rows);
    Optional<ColumnText> group =
        prepared
            .encoder()
            .group()
            .map(SideInput::column)
            .or(() -> options.get(Option.GROUP))
            .map(name -> new ColumnText(prepared.data().table(), name));
    List<List<Integer>> all =
        group
            .map(
                column ->
                    groups(
                        IntStream.of(shuffled).boxed(),
                        row -> {
                          String label = column.label(row);
                          return label.isEmpty() ? first.applyAsInt(row) : ColumnText.key(label);
                        }))
            .orElseGet(() -> groups(byTarget(shuffled, examples), row -> first.applyAsInt(row)));
    List<List<Integer>> units = setAside(all, aside);
    this.independent = all.size();
    if (units.size() < count) {
      throw new InputException(
          "The data has %d %s, too few for %d folds; lower --folds.",
          units.size(), group.isPresent() ? "groups" : "rows", count);
    }
    int[] sizes = new int[count];
    for (List<Integer> unit : units) {
      int smallest =
          IntStream.range(0, count).reduce((a, b) -> sizes[b] < sizes[a] ? b : a).orElseThrow();
      sizes[smallest] += unit.size();
      unit.forEach(row -> fold[row] = smallest);
    }
  }

  /** The rows outside a fold; all of them if there is only one fold. */
  public int[] training(int index) {
    return IntStream.range(0, fold.length)
        .filter(
            row ->
                fold[row] != ASIDE
                    && (count == 1 || (forward ? fold[row] > index : fold[row] != index)))
        .toArray();
  }

  /** The number of rows, or of groups, that are independent of each other. */
  public int independent() {
    return independent;
  }

  /** The rows of all folds. */
  public int[] all() {
    return IntStream.range(0, fold.length).filter(row -> fold[row] != ASIDE).toArray();
  }

  public int[] heldOut(int index) {
    return IntStream.range(0, fold.length).filter(row -> fold[row] == index).toArray();
  }

  /** Whether a row only repeats an earlier one, and is no evidence. */
  public boolean isCopy(int row) {
    return copies.contains(row);
  }

  /** The rows that are in no fold. */
  public int[] aside() {
    return heldOut(ASIDE);
  }

  /** Takes units at even intervals, and returns the others. */
  private List<List<Integer>> setAside(List<List<Integer>> units, double share) {
    List<List<Integer>> rest = new ArrayList<>();
    double owed = 0;
    for (List<Integer> unit : units) {
      owed += share * unit.size();
      if (owed > unit.size() / 2.0) {
        owed -= unit.size();
        unit.forEach(row -> fold[row] = ASIDE);
      } else {
        rest.add(unit);
      }
    }
    return rest;
  }

  /** Rows in the order of their class, or range of the target, and otherwise as they come. */
  private static Stream<Integer> byTarget(int[] rows, Rows examples) {
    return IntStream.of(rows)
        .boxed()
        .collect(
            Collectors.groupingBy(
                row -> Math.rint(4 * examples.target(row, 0)), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(List::stream);
  }

  /** Largest first, which evens out the folds. */
  private static List<List<Integer>> groups(Stream<Integer> rows, Function<Integer, Object> key) {
    return rows
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .sorted(Comparator.comparingInt(members -> -members.size()))
        .toList();
  }
}
