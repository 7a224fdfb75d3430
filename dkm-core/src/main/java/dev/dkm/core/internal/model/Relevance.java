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
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How much each column matters: the mean squared change in the latent mean when it is shuffled. */
public final class Relevance {
  private static final int EVALUATIONS = 20_000;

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
      Member.Latents before = member.latents(Batch.of(examples, rows), workers);
      int at = 0;
      for (InputColumn input : encoder.inputs()) {
        Member.Latents after =
            member.latents(new Shuffled(examples, rows, at, input.width()), workers);
        for (int target = 0; target < before.targets(); target++) {
          double[] old = before.means(target, 0);
          double[] changed = after.means(target, 0);
          changes.merge(
              input.name(),
              IntStream.range(0, old.length)
                  .mapToDouble(i -> Math.pow(changed[i] - old[i], 2))
                  .sum(),
              Double::sum);
        }
        at += input.width();
      }
    }
    double total =
        Math.max(Double.MIN_NORMAL, changes.values().stream().mapToDouble(change -> change).sum());
    Map<String, Double> shares = new LinkedHashMap<>();
    changes.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEachOrdered(entry -> shares.put(entry.getKey(), entry.getValue() / total));
    return shares;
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
