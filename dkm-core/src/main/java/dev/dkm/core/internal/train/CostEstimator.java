package dev.dkm.core.internal.train;

import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.core.internal.model.Assignment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Estimates a run's cost by taking the first few steps of each of its stages. */
final class CostEstimator {
  private static final long WARM_UP = TimeUnit.SECONDS.toNanos(5);
  private static final long TIMED = TimeUnit.SECONDS.toNanos(2);

  /** The JVM's own memory, and the native libraries'. */
  private static final long OUTSIDE_HEAP = 140_000_000;

  /** Room that the collector keeps beyond the live objects. */
  private static final double HEAP_SLACK = 1.4;

  private final AtomicLong live = new AtomicLong();

  private CostEstimator() {}

  /** Its {@code trial} trains one member under a monitor. */
  static CostEstimate of(
      Assignment assignment, int members, BiConsumer<Assignment, Monitor> trial) {
    CostEstimator estimator = new CostEstimator();
    Candidate whole = assignment.candidate();
    int atOnce = Math.min(members, Math.min(assignment.workers().count(), assignment.check()));
    double seconds = 0;
    for (Candidate stage :
        whole
            .plan()
            .map(plan -> plan.stages().stream().map(own -> whole.withStages(List.of(own))).toList())
            .orElse(List.of(whole))) {
      Timer[] timers =
          Stream.generate(() -> estimator.new Timer(stage.steps()))
              .limit(atOnce)
              .toArray(Timer[]::new);
      assignment
          .workers()
          .share(
              atOnce,
              atOnce,
              index -> timers[index].run(monitor -> trial.accept(assignment.with(stage), monitor)));
      seconds +=
          timers[0].spent / 1e9
              + timers[0].perStep
                  / 1e9
                  * ((double) Math.max(1, stage.steps()) * members / atOnce - timers[0].done);
    }
    return new CostEstimate(
        Duration.ofMillis((long) (1000 * seconds)),
        OUTSIDE_HEAP + (long) (HEAP_SLACK * estimator.live.get()));
  }

  private final class Timer implements Monitor {
    private final long steps;
    private final long begun = System.nanoTime();
    private long warmAt;
    private long warmStep;
    long spent;
    long done;
    double perStep;

    Timer(long steps) {
      this.steps = steps;
    }

    void run(Consumer<Monitor> training) {
      try {
        training.accept(this);
        // A learner without steps has run to its end.
        spent = System.nanoTime() - begun;
        done = 1;
        perStep = spent;
      } catch (CancellationException enough) {
        perStep = (double) (spent - warmAt) / Math.max(1, done - warmStep);
      }
    }

    @Override
    public void stepped(long step, long planned, double loss, Supplier<Snapshot> snapshot) {
      spent = System.nanoTime() - begun;
      done = step;
      if (step == steps || (step > warmStep + 2 && warmStep > 0 && spent - warmAt > TIMED)) {
        System.gc();
        live.accumulateAndGet(
            Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory(), Math::max);
        throw new CancellationException();
      }
      if (step == 1 || (spent < WARM_UP && step < steps / 2) || step < Math.min(steps / 2, 16)) {
        warmAt = spent;
        warmStep = step;
      }
    }
  }
}
