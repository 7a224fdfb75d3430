package dev.dkm.core.internal.train;

import dev.dkm.api.spi.Stage;
import dev.dkm.engine.Workers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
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

  static CostEstimate of(
      Blueprint blueprint,
      Workers workers,
      int members,
      BiFunction<Blueprint, Workers, Training> trainings) {
    CostEstimator estimator = new CostEstimator();
    int atOnce = Math.min(members, Math.min(workers.count(), blueprint.concurrency()));
    double seconds = 0;
    for (Stage stage : blueprint.plan().stages()) {
      Blueprint part = blueprint.withStages(List.of(stage));
      Timer[] timers =
          Stream.generate(() -> estimator.new Timer(stage.steps()))
              .limit(atOnce)
              .toArray(Timer[]::new);
      workers.share(atOnce, atOnce, index -> timers[index].run(trainings.apply(part, workers)));
      seconds +=
          timers[0].spent / 1e9
              + timers[0].perStep
                  / 1e9
                  * ((double) stage.steps() * members / atOnce - timers[0].done);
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

    void run(Training training) {
      try {
        training.run(this);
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
