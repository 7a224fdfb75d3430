package dev.dkm.series.internal.state;

import java.util.Arrays;

/**
 * The steps of a pass through a series, in order of time. Series with equal designs share the
 * costly part of a {@link Filter}.
 *
 * @param gaps the time since the step before, in the structure's steps
 * @param rows how much of each state is seen
 * @param measured whether a step has a value, or is only asked about
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
record Design(double[] gaps, double[][] rows, boolean[] measured) {

  /**
   * Of times in any order, of which the first so many have values. The order is that of the steps.
   */
  static Design of(Structure structure, double[] times, double[][] inputs, int known, int[] order) {
    int n = order.length;
    Design design = new Design(new double[n], new double[n][], new boolean[n]);
    for (int t = 0; t < n; t++) {
      // Rounding makes even steps equal, so that they share one move.
      design.gaps[t] =
          t == 0
              ? 0
              : Math.rint(0x1p16 * (times[order[t]] - times[order[t - 1]]) / structure.step())
                  / 0x1p16;
      design.rows[t] = structure.row(times[order[t]], inputs[order[t]]);
      design.measured[t] = order[t] < known;
    }
    return design;
  }

  int size() {
    return gaps.length;
  }

  /** The same steps, as if each had a value. */
  Design filled() {
    boolean[] all = new boolean[size()];
    Arrays.fill(all, true);
    return new Design(gaps, rows, all);
  }
}
