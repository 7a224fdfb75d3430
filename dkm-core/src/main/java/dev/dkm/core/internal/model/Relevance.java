package dev.dkm.core.internal.model;

import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** How much each column matters: the mean squared change in the latent mean when it is shuffled. */
final class Relevance {
  private static final int EVALUATIONS = 20_000;
  private static final int GROUPS = 128;

  /** A member that reads all of its training rows costs about so many times as much. */
  private static final int COSTLY = 8;

  private Relevance() {}

  /** Shares that add up to 1, largest first. */
  static Map<String, Double> of(Rows examples, List<Member> members) {
    int evaluations = members.get(0).predictor().isCostly() ? EVALUATIONS / COSTLY : EVALUATIONS;
    int count =
        Math.min(
            examples.size(),
            Math.max(16, Math.min(256, evaluations / Math.max(1, examples.columns().size()))));
    int[] rows = Arrays.copyOf(KeyedRandom.of(0, "relevance").permutation(examples.size()), count);
    Map<String, Double> changes = new LinkedHashMap<>();
    for (Member member : members) {
      double[] own = changes(member, examples.select(rows));
      IntStream.range(0, own.length)
          .forEach(i -> changes.merge(examples.columns().get(i).name(), own[i], Double::sum));
    }
    double total =
        Math.max(Double.MIN_NORMAL, changes.values().stream().mapToDouble(change -> change).sum());
    Map<String, Double> shares = new LinkedHashMap<>();
    changes.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEachOrdered(entry -> shares.put(entry.getKey(), entry.getValue() / total));
    return shares;
  }

  /** Neighbouring columns, and the change when all of them are shuffled. */
  private record Group(int from, int to, double change) {}

  /**
   * Very many columns are shuffled in groups. Those that matter most are halved, and the others
   * share their change evenly.
   */
  private static double[] changes(Member member, Rows rows) {
    List<InputColumn> inputs = rows.columns();
    int d = inputs.size();
    int[] starts = new int[d + 1];
    IntStream.range(0, d).forEach(i -> starts[i + 1] = starts[i] + inputs.get(i).width());
    Marginals before = member.predict(rows);
    BiFunction<Integer, Integer, Group> shuffled =
        (from, to) -> {
          Marginals after = member.predict(shuffled(rows, starts[from], starts[to]));
          return new Group(
              from,
              to,
              IntStream.range(0, member.targets())
                  .mapToDouble(
                      t ->
                          IntStream.range(0, before.means(t).length)
                              .mapToDouble(i -> Math.pow(after.means(t)[i] - before.means(t)[i], 2))
                              .sum())
                  .sum());
        };
    int count = d <= 2 * GROUPS ? d : GROUPS;
    List<Group> groups =
        new ArrayList<>(
            IntStream.range(0, count)
                .mapToObj(g -> shuffled.apply(g * d / count, (g + 1) * d / count))
                .toList());
    while (groups.size() < Math.min(d, 2 * GROUPS)) {
      Group widest =
          groups.stream()
              .filter(group -> group.to - group.from > 1)
              .max(Comparator.comparingDouble(Group::change))
              .orElseThrow();
      groups.remove(widest);
      groups.add(shuffled.apply(widest.from, (widest.from + widest.to) / 2));
      groups.add(shuffled.apply((widest.from + widest.to) / 2, widest.to));
    }
    double[] changes = new double[d];
    groups.forEach(
        group ->
            Arrays.fill(changes, group.from, group.to, group.change / (group.to - group.from)));
    return changes;
  }

  /** Rows that each take a range of features from the next row. */
  private static Rows shuffled(Rows rows, int from, int to) {
    return new RowsView(rows) {
      @Override
      public void features(int row, double[] into) {
        double[] next = new double[width()];
        rows.features(row, into);
        rows.features((row + 1) % size(), next);
        System.arraycopy(next, from, into, from, to - from);
      }
    };
  }
}
