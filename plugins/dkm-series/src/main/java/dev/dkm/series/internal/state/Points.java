package dev.dkm.series.internal.state;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Times, and the inputs at each. Nobody changes the arrays. */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
public record Points(double[] times, double[][] inputs) {

  /** With no inputs. */
  public static Points of(double... times) {
    double[][] inputs = new double[times.length][];
    Arrays.fill(inputs, new double[0]);
    return new Points(times, inputs);
  }

  public int size() {
    return times.length;
  }

  Points slice(int from, int to) {
    return new Points(Arrays.copyOfRange(times, from, to), Arrays.copyOfRange(inputs, from, to));
  }

  Points select(int[] places) {
    return new Points(
        IntStream.of(places).mapToDouble(i -> times[i]).toArray(),
        IntStream.of(places).mapToObj(i -> inputs[i]).toArray(double[][]::new));
  }

  /** How many of them, which must be in order, are at or before a time. */
  public int upTo(double time) {
    int found = Arrays.binarySearch(times, Math.nextUp(time));
    return found < 0 ? ~found : found;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Points that
        && Arrays.equals(times, that.times)
        && Arrays.deepEquals(inputs, that.inputs);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(times) + Arrays.deepHashCode(inputs);
  }
}
