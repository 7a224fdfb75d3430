package dev.dkm.tables.fullrank;

import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Network;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One member's batches, which are random until {@link FocusedBatches} take over, and its last
 * solve.
 */
final class FullRankSteering implements Network.Steering {
  /** The share of the schedule that takes random batches. */
  private static final double RANDOM = 0.3;

  /** What a checkpoint calls the later batches, once they have been chosen. */
  private static final String FOCUS = "focus";

  private final LearnerContext context;
  private final Job job;
  private @Nullable Matrix focus;

  FullRankSteering(LearnerContext context, Job job) {
    this.context = context;
    this.job = job;
    this.focus = job.start().state().get(FOCUS);
  }

  @Override
  public int[] batch(long step, long key, int size, Supplier<Map<String, Matrix>> learned) {
    int rows = job.rows().size();
    if (size == rows) {
      return IntStream.range(0, rows).toArray();
    }
    // The choice matters only if batches leave out enough of the rows.
    if (rows <= 2 * size || job.done(step) < RANDOM) {
      // Not by epochs: a batch that spans two can hold a row twice, which looks like a lack of
      // noise.
      return Arrays.copyOf(
          KeyedRandom.of(KeyedRandom.key(key, 0), "order").permutation(rows), size);
    }
    if (focus == null) {
      focus =
          FocusedBatches.of(
              new LearnedKernel(FullRankLearner.network(context), learned.get()),
              context.schema(),
              job.rows(),
              size,
              job.seed());
    }
    return Arrays.stream(focus.row((int) (step % focus.rows())))
        .mapToInt(place -> (int) place)
        .toArray();
  }

  @Override
  public Map<String, Matrix> state() {
    return focus == null ? Map.of() : Map.of(FOCUS, focus);
  }

  @Override
  public Map<String, Matrix> finish(Map<String, Matrix> learned) {
    return new Solver(context, learned).solve(job.rows(), job.seed());
  }
}
