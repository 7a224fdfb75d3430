package dev.dkm.engine;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs numbered tasks on the caller's thread and some helpers. Tasks start in order. */
public final class Workers {
  public static final Workers SERIAL = new Workers(1);

  private final int count;
  private final LongAdder parallelNanos = new LongAdder();
  private final AtomicInteger sharers = new AtomicInteger();

  /** A task; no two that run at once have the same worker number. */
  @FunctionalInterface
  public interface IndexedTask {
    void run(int worker, int index);
  }

  public Workers(int count) {
    this.count = count;
  }

  public int count() {
    return count;
  }

  /**
   * Runs long jobs side by side. Whatever they pass to {@link #forEach} shares the threads that are
   * left.
   */
  public void share(int jobs, int atOnce, IntConsumer job) {
    new Workers(Math.min(count, atOnce))
        .forEach(
            jobs,
            (worker, index) -> {
              sharers.incrementAndGet();
              try {
                job.accept(index);
              } finally {
                sharers.decrementAndGet();
              }
            });
  }

  /** A result for each of some long jobs, which run side by side. */
  public <T> List<T> map(int jobs, IntFunction<T> job) {
    AtomicReferenceArray<T> results = new AtomicReferenceArray<>(jobs);
    share(jobs, jobs, index -> results.set(index, job.apply(index)));
    return IntStream.range(0, jobs).mapToObj(results::get).toList();
  }

  /**
   * Returns when all tasks have ended. After a failure no more start, and the first one is
   * rethrown.
   */
  public void forEach(int tasks, IndexedTask job) {
    int threads = Math.min(tasks, count / Math.max(1, sharers.get()));
    if (threads <= 1) {
      for (int index = 0; index < tasks; index++) {
        job.run(0, index);
      }
      return;
    }
    long begun = System.nanoTime();
    Round round = new Round(tasks, job);
    for (int worker = 1; worker < threads; worker++) {
      int id = worker;
      HelperThreads.offer(() -> round.work(id));
    }
    round.work(0);
    round.await();
    parallelNanos.add(System.nanoTime() - begun);
  }

  /** The time so far in which callers have had helpers. The rest of their time is serial. */
  public long parallelNanos() {
    return parallelNanos.sum();
  }

  private static final class Round {
    /** Waking a parked thread takes longer than many tasks do. */
    private static final int SPINS = 20_000;

    private final int tasks;
    private final IndexedTask job;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger ended = new AtomicInteger();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private final Thread caller = Thread.currentThread();

    Round(int tasks, IndexedTask job) {
      this.tasks = tasks;
      this.job = job;
    }

    void work(int worker) {
      for (int index = next.getAndIncrement(); index < tasks; index = next.getAndIncrement()) {
        try {
          if (failure.get() == null) {
            job.run(worker, index);
          }
        } catch (RuntimeException | Error e) {
          failure.compareAndSet(null, e);
        }
        if (ended.incrementAndGet() == tasks && worker > 0) {
          LockSupport.unpark(caller);
        }
      }
    }

    void await() {
      for (long spin = 0; ended.get() < tasks; spin++) {
        if (spin < SPINS) {
          Thread.onSpinWait();
        } else {
          LockSupport.parkNanos(1_000_000);
        }
      }
      Throwable thrown = failure.get();
      if (thrown instanceof Error error) {
        throw error;
      }
      if (thrown != null) {
        throw (RuntimeException) thrown;
      }
    }
  }
}
