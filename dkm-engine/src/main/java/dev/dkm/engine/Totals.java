package dev.dkm.engine;

import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;

/** A pass's sums. Tiles add to each in their own order, so that threads change no bit. */
final class Totals {
  private final List<double[]> sums;

  /** The tile whose turn it is at each sum. */
  private final AtomicIntegerArray turns;

  private volatile boolean abandoned;

  Totals(List<double[]> sums) {
    this.sums = sums;
    this.turns = new AtomicIntegerArray(sums.size());
  }

  /** Adds the share that a frame holds in a slot, once the tiles before it have added theirs. */
  <A> void add(int sum, int size, Frame<A> frame, int slot) {
    for (long spin = 0; turns.get(sum) < frame.tile && !abandoned; spin++) {
      if (spin < 20_000) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(50_000);
      }
    }
    frame.compute.addTo(sums.get(sum), 0, frame.get(slot), size);
    turns.incrementAndGet(sum);
  }

  /** Adds a tile's rows at their places in a stack, which no other tile touches. */
  <A> void stack(int sum, int columns, Frame<A> frame, int slot) {
    frame.compute.addTo(
        sums.get(sum), frame.first * columns, frame.get(slot), frame.examples * columns);
  }

  /** Lets the other tiles go on, after one has failed. */
  void abandon() {
    abandoned = true;
  }
}
