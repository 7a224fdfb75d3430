package dev.dkm.core.internal.model;

import dev.dkm.api.math.Expr;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.core.internal.preprocess.Precomputed;
import dev.dkm.engine.Feed;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** How much each column matters: the mean squared change in the latent mean when it is shuffled. */
public final class Relevance {
  private static final int EVALUATIONS = 20_000;
  private static final int GROUPS = 128;

  /** A full-rank member's predictions cost about so many times as much. */
  private static final int FULL_RANK_COST = 8;

  private Relevance() {}

  /** Shares that add up to 1, largest first. */
  public static Map<String, Double> of(
      Encoder encoder, Examples examples, List<Member> members, boolean fullRank, Workers workers) {
    int evaluations = fullRank ? EVALUATIONS / FULL_RANK_COST : EVALUATIONS;
    int count =
        Math.min(
            examples.size(),
            Math.max(16, Math.min(256, evaluations / Math.max(1, encoder.inputs().size()))));
    int[] rows = Arrays.copyOf(KeyedRandom.of(0, "relevance").permutation(examples.size()), count);
    Map<String, Double> changes = new LinkedHashMap<>();
    for (Member member :
        encoder.takesImages() || Precomputed.holds(encoder.inputs())
            ? List.<Member>of()
            : members) {
      double[] own = changes(member, encoder.inputs(), examples, rows, workers);
      IntStream.range(0, own.length)
          .forEach(i -> changes.merge(encoder.inputs().get(i).name(), own[i], Double::sum));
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
  private static double[] changes(
      Member member, List<InputColumn> inputs, Examples examples, int[] rows, Workers workers) {
    int d = inputs.size();
    int[] starts = new int[d + 1];
    IntStream.range(0, d).forEach(i -> starts[i + 1] = starts[i] + inputs.get(i).width());
    Member.Latents before = member.latents(Batch.of(examples, rows), workers);
    BiFunction<Integer, Integer, Group> shuffled =
        (from, to) -> {
          Member.Latents after =
              member.latents(
                  new Shuffled(examples, rows, starts[from], starts[to] - starts[from]), workers);
          return new Group(
              from,
              to,
              IntStream.range(0, before.targets())
                  .mapToDouble(
                      t ->
                          IntStream.range(0, before.means(t, 0).length)
                              .mapToDouble(
                                  i -> Math.pow(after.means(t, 0)[i] - before.means(t, 0)[i], 2))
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

  /** Rows that each take one column's features from the next row. */
  private static final class Shuffled implements Feed {
    private final Examples examples;
    private final int[] rows;
    private final int at;
    private final int width;

    Shuffled(Examples examples, int[] rows, int at, int width) {
      this.examples = examples;
      this.rows = rows;
      this.at = at;
      this.width = width;
    }

    @Override
    public int size() {
      return rows.length;
    }

    @Override
    public void fill(Expr leaf, int example, double[] values, Scratch scratch) {
      examples.features(rows[example], values);
      examples.features(rows[(example + 1) % rows.length], scratch.spare);
      System.arraycopy(scratch.spare, at, values, at, width);
    }
  }
}
