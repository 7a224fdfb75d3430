package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.NumericalException;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.ModelFiles;
import dev.dkm.network.train.Pace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One member's training, as its learner sees it: counts the steps, keeps the pace and the best
 * state, and reports to a monitor.
 */
final class MemberJob implements Job {
  private static final int HISTORY_POINTS = 200;

  private final Assignment assignment;
  private final Rows rows;
  private final long seed;
  private final Snapshot start;
  private final Listener listener;
  private final Monitor monitor;
  private final List<Double> losses;
  private long step;
  private Snapshot.Best best;

  /** Replaces the candidate's steps. */
  private @Nullable Pace pace;

  MemberJob(
      Assignment assignment,
      Rows rows,
      long seed,
      Snapshot start,
      Listener listener,
      Monitor monitor) {
    this.assignment = assignment;
    this.rows = rows;
    this.seed = seed;
    this.start = start;
    this.listener = listener;
    this.monitor = monitor;
    this.losses = new ArrayList<>(start.losses());
    this.step = start.step();
    this.best = start.best();
    this.pace = start.pace().isEmpty() ? null : new Pace(start.pace());
  }

  Snapshot run(Site site) {
    if (start.finished()) {
      return start;
    }
    check(site.fit(assignment, this));
    return new Snapshot(
        step, List.copyOf(losses), true, best.weights(), Map.of(), paceParts(), Snapshot.Best.NONE);
  }

  @Override
  public Rows rows() {
    return rows;
  }

  @Override
  public long seed() {
    return seed;
  }

  @Override
  public Checkpoint start() {
    return new Checkpoint(start.weights(), start.state());
  }

  @Override
  public long step() {
    return step;
  }

  @Override
  public long steps() {
    return pace == null ? assignment.candidate().steps() : pace.steps();
  }

  @Override
  public boolean isPaced() {
    return pace != null;
  }

  @Override
  public double done(long at) {
    return pace == null ? (at + 0.5) / steps() : pace.done(at);
  }

  @Override
  public Matrix trainInner(Table table, Options options) {
    Listener stopping =
        new Listener() {
          @Override
          public boolean shouldStop() {
            return listener.shouldStop();
          }
        };
    return ModelFiles.packed(
        new Fit(assignment.registry(), assignment.workers(), table, options, stopping).start());
  }

  @Override
  public Listener listener() {
    return listener;
  }

  @Override
  public void stepped(
      double loss, Supplier<Checkpoint> now, Supplier<Map<String, Matrix>> finished) {
    if (step >= steps()) {
      throw new InputException(
          "The learner '%s' takes more than its %d steps; have it ask Job.steps, and give its"
              + " candidate their number.",
          assignment.candidate().learner().id(), steps());
    }
    if (step++ % Math.max(1, (assignment.candidate().steps() + HISTORY_POINTS - 1) / HISTORY_POINTS)
        == 0) {
      losses.add(loss);
    }
    if (pace != null) {
      pace = monitor.revise(pace, step);
    }
    if (step < steps()
        && (int) (done(step) * monitor.checks()) > (int) (done(step - 1) * monitor.checks())) {
      check(finished.get());
    }
    monitor.stepped(
        step,
        steps(),
        loss,
        () -> {
          Checkpoint at = now.get();
          return new Snapshot(
              step,
              List.copyOf(losses),
              false,
              Map.copyOf(at.weights()),
              Map.copyOf(at.state()),
              paceParts(),
              best);
        });
  }

  /** Scores finished weights, and keeps them if none have done better. */
  private void check(Map<String, Matrix> weights) {
    weights.forEach(
        (name, value) -> {
          if (!Arrays.stream(value.toArray()).allMatch(Double::isFinite)) {
            throw new NumericalException(
                "Training stopped at step "
                    + (step + 1)
                    + ": "
                    + name
                    + " is not finite. Lower --rate, or check a plugin with dkm plugin check.");
          }
        });
    double score = monitor.score(step, weights);
    if (best.weights().isEmpty() || !(score < best.score())) {
      best = new Snapshot.Best(Map.copyOf(weights), score);
    }
  }

  private List<Integer> paceParts() {
    return pace == null ? List.of() : pace.parts();
  }
}
