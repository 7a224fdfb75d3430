package dev.dkm.series.internal.state;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What all of a series' values say of each step, by de Jong's backward pass. Like the filter, it
 * does the costly part once.
 */
final class Smoother {
  private final Filter filter;
  private final Design design;

  /** No step before this one is asked about. */
  private final int first;

  /**
   * At a step that is asked about: the noiseless variance. At a measured one: the precision of its
   * value, given all others.
   */
  final double[] spreads;

  /** The precision of a jump in the level just before each step. */
  final double[] jumpPrecisions;

  /** At a step that is asked about: what its covariances with earlier steps follow from. */
  private final double[][] links;

  /**
   * A series' pass.
   *
   * @param fits at a step that is asked about, its mean; at a measured one, its distance from what
   *     all others suggest, times its precision
   * @param jumps the likeliest jump in the level just before each step, times its precision
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
  record Pass(double[] fits, double[] jumps) {}

  Smoother(Filter filter, int first) {
    this.filter = filter;
    this.design = filter.design;
    this.first = first;
    int d = filter.gains[0].length;
    spreads = new double[design.size()];
    jumpPrecisions = new double[design.size()];
    links = new double[design.size()][];
    double[][] n = new double[d][d];
    boolean informed = false;
    for (int t = design.size() - 1; t >= first; t--) {
      double[] row = design.rows()[t];
      double[] gain = filter.gains[t];
      double variance = filter.variances[t];
      double[] pull = new double[d];
      for (int i = 0; informed && i < d; i++) {
        Filter.add(pull, gain[i], n[i]);
      }
      double explained = Filter.dot(pull, gain);
      if (design.measured()[t]) {
        informed = true;
        spreads[t] = (1 + explained / variance) / variance;
        for (int i = 0; i < d; i++) {
          Filter.add(n[i], -row[i] / variance, pull);
          Filter.add(n[i], spreads[t] * row[i] - pull[i] / variance, row);
        }
      } else {
        spreads[t] = Math.max(0, variance - filter.noise - explained);
        links[t] = row.clone();
        Filter.add(links[t], -1, pull);
      }
      jumpPrecisions[t] = n[Structure.LEVEL][Structure.LEVEL];
      if (informed) {
        moveBack(n, filter.moves[t]);
      }
    }
  }

  Pass pass(double[] values) {
    double[] expected = filter.expected(values);
    double[] surprises =
        IntStream.range(0, values.length).mapToDouble(t -> values[t] - expected[t]).toArray();
    Pass pass = back(values.length - 1, new double[filter.gains[0].length], surprises);
    Arrays.setAll(pass.fits, t -> pass.fits[t] + (design.measured()[t] ? 0 : expected[t]));
    return pass;
  }

  /** The noiseless covariance of a step that is asked about with each such step up to it. */
  double[] covariances(int step) {
    return back(step, links[step].clone(), new double[design.size()]).fits;
  }

  private Pass back(int last, double[] r, double[] surprises) {
    Pass pass = new Pass(new double[design.size()], new double[design.size()]);
    for (int t = last; t >= first; t--) {
      pass.fits[t] = Filter.dot(filter.gains[t], r);
      if (design.measured()[t]) {
        pass.fits[t] = (surprises[t] - pass.fits[t]) / filter.variances[t];
        Filter.add(r, pass.fits[t], design.rows()[t]);
      }
      pass.jumps[t] = r[Structure.LEVEL];
      moveBack(r, filter.moves[t]);
    }
    return pass;
  }

  private static void moveBack(double[] r, Dynamics.Move move) {
    double[] kept = move.kept();
    for (int i = 0; i < r.length; i++) {
      r[i] *= kept[i];
    }
    r[Structure.SLOPE] += move.carried()[Structure.SLOPE] * r[Structure.LEVEL];
    r[Structure.DRIFT] += move.carried()[Structure.DRIFT] * r[Structure.LEVEL];
  }

  private static void moveBack(double[][] n, Dynamics.Move move) {
    for (int i = 0; i < n.length; i++) {
      moveBack(n[i], move);
      Filter.add(n[i], move.kept()[i] - 1, n[i]);
    }
    Filter.add(n[Structure.SLOPE], move.carried()[Structure.SLOPE], n[Structure.LEVEL]);
    Filter.add(n[Structure.DRIFT], move.carried()[Structure.DRIFT], n[Structure.LEVEL]);
  }
}
