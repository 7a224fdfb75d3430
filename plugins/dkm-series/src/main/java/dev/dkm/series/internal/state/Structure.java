package dev.dkm.series.internal.state;

import java.util.List;

/**
 * What a series is the sum of, beside its noise: a wandering level with a slope that fades soon and
 * a drift that lasts for many seasons, short swings, cycles, and the effects of inputs. These are
 * the states, in that order.
 *
 * @param step the usual time from one point to the next
 * @param inputs their number
 */
public record Structure(double step, List<Cycle> cycles, int inputs) {

  /** No more of a series is held in one pass; earlier points have no say in a forecast. */
  public static final int MOST_POINTS = 50_000;

  static final int LEVEL = 0;
  static final int SLOPE = 1;
  static final int DRIFT = 2;
  static final int SWING = 3;
  static final int FIRST_WAVE = 4;

  /** The number of the cycles' terms. */
  int waves() {
    return cycles.stream().mapToInt(Cycle::size).sum();
  }

  int states() {
    return FIRST_WAVE + waves() + inputs;
  }

  /** The steps in the shortest cycle, or 1. */
  public double season() {
    return cycles.stream().mapToDouble(cycle -> cycle.period() / step).min().orElse(1);
  }

  /** The steps in the longest cycle, or 1. */
  double longest() {
    return cycles.stream().mapToDouble(cycle -> cycle.period() / step).max().orElse(1);
  }

  /** How much of each state is seen at a time. */
  double[] row(double time, double[] values) {
    double[] row = new double[states()];
    row[LEVEL] = 1;
    row[SWING] = 1;
    int at = FIRST_WAVE;
    for (Cycle cycle : cycles) {
      cycle.write(time, row, at);
      at += cycle.size();
    }
    System.arraycopy(values, 0, row, at, inputs);
    return row;
  }
}
