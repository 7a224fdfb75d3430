package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.engine.KeyedRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Deals rows into folds: groups stay whole, and otherwise each class or range of the target is
 * spread evenly. This is edition 1 of {@link Rules#folds}.
 */
public final class Folds {
  private static final int ASIDE = -1;

  private final int[] fold;
  private final int count;

  public Folds(TrainingData prepared, Examples examples, Options options, int count) {
    this(prepared, examples, options, count, 0);
  }

  /** First sets a share of the rows aside, which are then in no fold. */
  public Folds(TrainingData prepared, Examples examples, Options options, int count, double aside) {
    int rows = examples.size();
    this.fold = new int[rows];
    this.count = count;
    int[] shuffled = KeyedRandom.of(options.get(Option.SEED).orElse(0), "folds").permutation(rows);
    Optional<ColumnText> group =
        options
            .get(Option.GROUP)
            .map(name -> new ColumnText(Encoder.labels(prepared.data()), name));
    List<List<Integer>> all =
        group
            .map(column -> groups(column, shuffled))
            .orElseGet(
                () ->
                    IntStream.of(shuffled)
                        .boxed()
                        .sorted(
                            Comparator.comparingDouble(
                                row -> Math.rint(4 * examples.target(row, 0))))
                        .map(List::of)
                        .toList());
    List<List<Integer>> units = setAside(all, aside);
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
        .filter(row -> fold[row] != ASIDE && (count == 1 || fold[row] != index))
        .toArray();
  }

  public int[] heldOut(int index) {
    return IntStream.range(0, fold.length).filter(row -> fold[row] == index).toArray();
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

  /** Largest first, which evens out the folds. A row with no group stands alone. */
  private static List<List<Integer>> groups(ColumnText column, int[] rows) {
    Map<Object, List<Integer>> groups = new LinkedHashMap<>();
    for (int row : rows) {
      groups
          .computeIfAbsent(
              column.label(row).isEmpty() ? row : ColumnText.key(column.label(row)),
              key -> new ArrayList<>())
          .add(row);
    }
    return groups.values().stream()
        .sorted(Comparator.comparingInt(members -> -members.size()))
        .toList();
  }
}
