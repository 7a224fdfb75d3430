package dev.dkm.advice;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Orders values. */
final class Ranks {
  private Ranks() {}

  /** The places of up to so many, the highest first. */
  static int[] highest(double[] values, int most) {
    return IntStream.range(0, values.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -values[i]))
        .limit(most)
        .mapToInt(i -> i)
        .toArray();
  }
}
