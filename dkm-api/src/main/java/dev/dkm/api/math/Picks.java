package dev.dkm.api.math;

import java.util.List;
import java.util.stream.IntStream;

/** Chooses among values. */
public final class Picks {
  private Picks() {}

  /** The place of the first of the largest. */
  public static int largest(double[] values) {
    return IntStream.range(0, values.length)
        .reduce((a, b) -> values[b] > values[a] ? b : a)
        .orElseThrow();
  }

  /** Up to so many, at even intervals. */
  public static <T> List<T> thin(List<T> all, int most) {
    return all.size() <= most
        ? all
        : IntStream.of(thin(all.size(), most)).mapToObj(all::get).toList();
  }

  /** Up to so many of the numbers below a count, at even intervals. */
  public static int[] thin(int count, int most) {
    int size = Math.min(count, most);
    return IntStream.range(0, size).map(i -> (int) ((long) i * count / size)).toArray();
  }
}
