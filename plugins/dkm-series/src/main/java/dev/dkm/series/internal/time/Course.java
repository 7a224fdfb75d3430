package dev.dkm.series.internal.time;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One series' rows, in order of time. Nobody changes the arrays.
 *
 * @param key its index in each column that tells series apart
 * @param values a row of targets for each time, with NaN for a gap
 * @param inputs a row of the other columns' features for each time
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
public record Course(List<Integer> key, double[] times, double[][] values, double[][] inputs) {

  /** The places at which a target is known. */
  public int[] known(int target) {
    return IntStream.range(0, times.length).filter(t -> !Double.isNaN(values[t][target])).toArray();
  }
}
