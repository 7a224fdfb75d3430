package dev.dkm.series.internal.state;

import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Kalman's filter. Making one costs the square of the states for each step, and needs no values; a
 * series then costs only the states for each step.
 */
final class Filter {
  final Design design;
  final double noise;

  /** The move before each step. */
  final Dynamics.Move[] moves;

  /** The covariance of the states with each step's value, given those before it. */
  final double[][] gains;

  /** The variance of each step's value, given those before it. */
  final double[] variances;

  Filter(Design design, Dynamics dynamics) {
    int n = design.size();
    int d = dynamics.start.length;
    this.design = design;
    this.noise = dynamics.noise;
    this.moves = new Dynamics.Move[n];
    this.gains = new double[n][d];
    this.variances = new double[n];
    double[][] p = new double[d][d];
    IntStream.range(0, d).forEach(i -> p[i][i] = dynamics.start[i]);
    double[] learned = new double[d];
    for (int t = 0; t < n; t++) {
      double gap = design.gaps()[t];
      moves[t] = t > 0 && moves[t - 1].time() == gap ? moves[t - 1] : dynamics.over(gap);
      advance(p, learned, moves[t], design.rows()[t], gains[t]);
      variances[t] = Math.max(0, dot(gains[t], design.rows()[t])) + dynamics.noise;
      double weight = design.measured()[t] ? 1 / Math.sqrt(variances[t]) : 0;
      for (int i = 0; i < d; i++) {
        learned[i] = weight * gains[t][i];
      }
    }
  }

  /**
   * What each step's value is expected to be, given those before it. The state is left as it is
   * expected at the last.
   */
  double[] expected(double[] values, double[] state) {
    double[] expected = new double[values.length];
    for (int t = 1; t < values.length; t++) {
      step(
          state,
          design.measured()[t - 1] ? (values[t - 1] - expected[t - 1]) / variances[t - 1] : 0,
          t);
      expected[t] = dot(state, design.rows()[t]);
    }
    return expected;
  }

  double[] expected(double[] values) {
    return expected(values, new double[gains[0].length]);
  }

  /** Values drawn from the prior; every step must be measured. */
  double[] drawn(RandomGenerator random) {
    double[] state = new double[gains[0].length];
    double[] values = new double[design.size()];
    for (int t = 0; t < values.length; t++) {
      double surprise = random.nextGaussian() * Math.sqrt(variances[t]);
      values[t] = dot(state, design.rows()[t]) + surprise;
      if (t + 1 < values.length) {
        step(state, surprise / variances[t], t + 1);
      }
    }
    return values;
  }

  /**
   * Takes the outer product of what the last step taught from the states' covariance, moves that
   * on, and multiplies it by a row: all in one sweep, which is most of training's time.
   */
  private static void advance(
      double[][] p, double[] learned, Dynamics.Move move, double[] row, double[] gain) {
    double[] level = p[Structure.LEVEL];
    learned[Structure.LEVEL] += carried(learned, move);
    add(level, move.carried()[Structure.SLOPE], p[Structure.SLOPE]);
    add(level, move.carried()[Structure.DRIFT], p[Structure.DRIFT]);
    level[Structure.LEVEL] += carried(level, move);
    double[] kept = move.kept();

    for (int i = 1; i < p.length; i++) {
      p[i][Structure.LEVEL] = level[i];
    }
    for (int i = 0; i < p.length; i++) {
      sweep(p[i], kept, kept[i], learned, learned[i], gain, row[i]);
      p[i][i] += move.added()[i];
      gain[i] += move.added()[i] * row[i];
    }
    for (int i = Structure.SLOPE; i <= Structure.DRIFT; i++) {
      level[i] += move.shared()[i];
      p[i][Structure.LEVEL] += move.shared()[i];
      gain[i] += move.shared()[i] * row[Structure.LEVEL];
    }
  }

  private static void sweep(
      double[] line,
      double[] kept,
      double keep,
      double[] learned,
      double learn,
      double[] gain,
      double seen) {
    for (int j = 0; j < line.length; j++) {
      double value = (line[j] - learn * learned[j]) * (keep * kept[j]);
      line[j] = value;
      gain[j] += seen * value;
    }
  }

  /** How far a state's slopes move its level. */
  private static double carried(double[] state, Dynamics.Move move) {
    return move.carried()[Structure.SLOPE] * state[Structure.SLOPE]
        + move.carried()[Structure.DRIFT] * state[Structure.DRIFT];
  }

  /** Adds a multiple of the last step's gain to a state, and moves it on to a step. */
  private void step(double[] state, double factor, int to) {
    double[] gain = gains[to - 1];
    double[] kept = moves[to].kept();
    double carried = carried(state, moves[to]) + factor * carried(gain, moves[to]);
    for (int i = 0; i < state.length; i++) {
      state[i] = (state[i] + factor * gain[i]) * kept[i];
    }
    state[Structure.LEVEL] += carried;
  }

  static void add(double[] sum, double factor, double[] term) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += factor * term[i];
    }
  }

  /** In four sums, since each addition waits for the last. */
  static double dot(double[] x, double[] y) {
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    int i = 0;
    for (; i + 3 < x.length; i += 4) {
      a += x[i] * y[i];
      b += x[i + 1] * y[i + 1];
      c += x[i + 2] * y[i + 2];
      d += x[i + 3] * y[i + 3];
    }
    for (; i < x.length; i++) {
      a += x[i] * y[i];
    }
    return a + b + c + d;
  }
}
