package dev.dkm.network.train;

import dev.dkm.api.math.KeyedRandom;
import java.util.stream.IntStream;

/**
 * Visits the numbers below a count again and again, in a new random order each time. For one
 * thread.
 */
public final class Epochs {
  private final long seed;
  private final int count;
  private long epoch = -1;
  private int[] order = {};

  public Epochs(long seed, int count) {
    this.seed = seed;
    this.count = count;
  }

  /** The visits of one step. */
  public IntStream batch(long step, int size) {
    return IntStream.range(0, size).map(i -> at(step * size + i));
  }

  private int at(long position) {
    if (position / count != epoch) {
      epoch = position / count;
      order = KeyedRandom.of(KeyedRandom.key(seed, epoch), "order").permutation(count);
    }
    return order[(int) (position % count)];
  }
}
