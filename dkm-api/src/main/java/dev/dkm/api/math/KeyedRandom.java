package dev.dkm.api.math;

import java.util.random.RandomGenerator;

/**
 * SplitMix64 started from a key, so that a draw depends on what it is for and not on earlier ones.
 */
public final class KeyedRandom implements RandomGenerator {
  private static final long GAMMA = 0x9e3779b97f4a7c15L;
  private long state;

  /** A generator for a named purpose. */
  public static KeyedRandom of(long seed, String purpose) {
    return new KeyedRandom().reset(key(seed, purpose.hashCode()));
  }

  /** A new key from a key and one more of its parts. */
  public static long key(long key, long part) {
    return mix(mix(key + GAMMA) + part * GAMMA);
  }

  public KeyedRandom reset(long key) {
    state = key;
    return this;
  }

  @Override
  public long nextLong() {
    state += GAMMA;
    return mix(state);
  }

  /** The numbers below {@code count} in random order. */
  public int[] permutation(int count) {
    int[] order = new int[count];
    for (int i = 0; i < count; i++) {
      int j = nextInt(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }

  private static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
