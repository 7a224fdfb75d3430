package dev.dkm.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The process's helper threads. Waking a parked thread takes longer than a small matrix product, so
 * a helper that has finished spins for a moment in case more work follows.
 */
final class HelperThreads {
  private static final long LINGER_NANOS = 400_000;
  private static final Queue<Runnable> OFFERS = new ConcurrentLinkedQueue<>();

  /** Helpers that are spinning and have not been promised to an offer. */
  private static final Semaphore SPINNING = new Semaphore(0);

  private static final ExecutorService POOL =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "dkm-worker");
            thread.setDaemon(true);
            return thread;
          });

  private HelperThreads() {}

  static void offer(Runnable work) {
    if (SPINNING.tryAcquire()) {
      OFFERS.add(work);
    } else {
      POOL.execute(
          () -> {
            for (Runnable next = work; next != null; next = linger()) {
              next.run();
            }
          });
    }
  }

  private static @Nullable Runnable linger() {
    SPINNING.release();
    long deadline = System.nanoTime() + LINGER_NANOS;
    Runnable work = OFFERS.poll();
    while (work == null && !(System.nanoTime() - deadline > 0 && SPINNING.tryAcquire())) {
      Thread.onSpinWait();
      work = OFFERS.poll();
    }
    return work;
  }
}
