package dev.dkm.series.internal.state;

import java.util.function.IntConsumer;

/** Runs a task for each number below a count, in any order. */
@FunctionalInterface
public interface Threads {

  /** Returns when all have ended. */
  void run(int count, IntConsumer task);
}
