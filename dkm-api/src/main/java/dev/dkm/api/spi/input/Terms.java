package dev.dkm.api.spi.input;

import dev.dkm.api.math.KeyedRandom;
import java.util.Arrays;
import java.util.Map;

/**
 * What a {@link Bag} makes of one value: a sparse vector, in which a 64-bit hash stands for each
 * term. Immutable.
 */
public final class Terms {
  private final long[] keys;
  private final float[] weights;

  Terms(Map<String, Double> named) {
    long[] hashes = new long[named.size()];
    float[] given = new float[hashes.length];
    int count = 0;
    for (Map.Entry<String, Double> term : named.entrySet()) {
      hashes[count] = keyOf(term.getKey());
      given[count++] = term.getValue().floatValue();
    }
    keys = hashes.clone();
    Arrays.sort(keys);
    weights = new float[count];
    for (int i = 0; i < count; i++) {
      weights[Arrays.binarySearch(keys, hashes[i])] = given[i];
    }
  }

  /** The number of terms. */
  public int size() {
    return keys.length;
  }

  /** A term's hash; they rise. */
  public long key(int term) {
    return keys[term];
  }

  /** A term's weight. */
  public double weight(int term) {
    return weights[term];
  }

  /** The inner product. */
  public double dot(Terms other) {
    double sum = 0;
    for (int i = 0, j = 0; i < keys.length && j < other.keys.length; ) {
      int order = Long.compare(keys[i], other.keys[j]);
      sum += order == 0 ? weight(i) * other.weight(j) : 0;
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
    return sum;
  }

  private static long keyOf(String term) {
    long key = 0;
    for (int i = 0; i < term.length(); i++) {
      key = KeyedRandom.key(key, term.charAt(i));
    }
    return key;
  }
}
