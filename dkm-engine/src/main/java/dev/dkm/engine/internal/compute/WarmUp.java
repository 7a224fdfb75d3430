package dev.dkm.engine.internal.compute;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Exercises generated code in the background until the JIT has compiled it. Only then does it keep
 * its vectors in registers, so the sign is that it stops allocating. Code that the JVM must emulate
 * never does, and is dropped.
 */
final class WarmUp<T> implements Runnable {
  /** About as many calls as make the JIT queue a method for its last tier. */
  private static final int EAGER_CALLS = 2500;

  private static final int CALLS_PER_POLL = 25;
  private static final int POLL_MILLIS = 4;
  private static final int POLLS_PER_TRY = 1500;
  private static final int TRIES = 3;
  private static final ScheduledThreadPoolExecutor THREAD = thread();

  private final Supplier<Tiered.Candidate<T>> generator;
  private final Consumer<Consumer<T>> adopt;
  private Tiered.Candidate<T> candidate;
  private int polls;

  private WarmUp(Supplier<Tiered.Candidate<T>> generator, Consumer<Consumer<T>> adopt) {
    this.generator = generator;
    this.candidate = generator.get();
    this.adopt = adopt;
  }

  static <T> void submit(Supplier<Tiered.Candidate<T>> generator, Consumer<Consumer<T>> adopt) {
    THREAD.execute(
        () -> {
          try {
            new WarmUp<>(generator, adopt).run();
          } catch (RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(WarmUp.class)
                .warn("A loop stays plain, since its vector code failed.", e);
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // After a failure the twin stays, which is right.
  @Override
  public void run() {
    do {
      long before = Processor.allocated();
      for (int call = 0; call < CALLS_PER_POLL; call++) {
        candidate.code().accept(candidate.sample());
      }
      if (Processor.allocated() - before < CALLS_PER_POLL * Long.BYTES) {
        adopt.accept(candidate.code());
        return;
      }
    } while (++polls < EAGER_CALLS / CALLS_PER_POLL);
    if (polls % POLLS_PER_TRY == 0) {
      // Compiled before the JIT knew the Vector API well, it would stay slow for good.
      candidate = generator.get();
    }
    if (polls < TRIES * POLLS_PER_TRY) {
      THREAD.schedule(this, POLL_MILLIS, TimeUnit.MILLISECONDS);
    } else {
      LoggerFactory.getLogger(WarmUp.class)
          .debug("{} stays plain, since the JIT leaves its vectors on the heap.", candidate.code());
    }
  }

  private static ScheduledThreadPoolExecutor thread() {
    ScheduledThreadPoolExecutor executor =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(task, "dkm-warm-up");
              thread.setDaemon(true);
              return thread;
            });
    executor.setKeepAliveTime(10, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }
}
