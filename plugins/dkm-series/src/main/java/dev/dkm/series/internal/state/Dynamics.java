package dev.dkm.series.internal.state;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How the states move under one setting. Time counts in steps, and variances are relative, since a
 * series' own scale is integrated out.
 */
final class Dynamics {

  /** The variance of the first level, of which nothing is assumed. */
  private static final double UNKNOWN = 1e6;

  /** The most that a cycle forgets in one period. */
  private static final double FASTEST = 0.3;

  private static final int WANDER = 0;
  private static final int DRIFT = 1;
  private static final int SLOPE = 2;
  private static final int FADE = 3;
  private static final int SWING = 4;
  private static final int MEMORY = 5;
  private static final int NOISE = 6;
  private static final int SMOOTHNESS = 7;
  private static final int EFFECTS = 8;
  private static final int LASTING = 9;

  /** From here on, each cycle has its size, and its change in one period. */
  private static final int CYCLES = 10;

  /**
   * The normal prior of those, which are logarithms. It was chosen on the last training points of
   * the benchmark's series.
   */
  private static final double[] CENTRES = {
    -0.3, -4.2, -3.8, 2, -1, 1.8, -0.5, 0.5, 1, 3.8, 0.5, -3
  };

  private static final double[] SPREADS = {2, 2.8, 2.4, 1.1, 2, 0.9, 1.5, 0.6, 3, 1.2, 3, 2};

  final double noise;

  /** Each state's variance before any point is seen. */
  final double[] start;

  /** How fast each forgets. */
  final double[] rates;

  /** The variance that the level gains in a step. */
  final double wander;

  /**
   * The change over some time.
   *
   * @param kept the share of each state that stays
   * @param added the variance that each gains
   * @param carried how far each of the two slopes moves the level, by its place among the states
   * @param shared the covariance with the level that each of them gains
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing changes them once they are made.
  record Move(double time, double[] kept, double[] added, double[] carried, double[] shared) {}

  /** A setting counts in standard deviations of the prior. */
  Dynamics(Structure structure, double[] setting) {
    double[] value =
        IntStream.range(0, setting.length)
            .mapToDouble(
                i -> {
                  int own = i < CYCLES ? i : CYCLES + (i - CYCLES) % 2;
                  return StrictMath.exp(CENTRES[own] + SPREADS[own] * setting[i]);
                })
            .toArray();
    // The more points a season has, the less happens between two of them.
    double pace = 1 / structure.season();
    noise = value[NOISE];
    wander = Math.sqrt(pace) * value[WANDER];
    start = new double[structure.states()];
    rates = new double[start.length];
    Arrays.fill(start, value[EFFECTS]);
    start[Structure.LEVEL] = UNKNOWN;
    start[Structure.SLOPE] = pace * value[SLOPE];
    start[Structure.DRIFT] = pace * value[DRIFT];
    start[Structure.SWING] = value[SWING];
    rates[Structure.SLOPE] = 1 / value[FADE];
    rates[Structure.DRIFT] = pace / value[LASTING];
    rates[Structure.SWING] = 1 / value[MEMORY];
    int at = Structure.FIRST_WAVE;
    for (int c = 0; c < structure.cycles().size(); c++) {
      Cycle cycle = structure.cycles().get(c);
      double size = value[CYCLES + 2 * c];
      double change = value[CYCLES + 2 * c + 1];
      for (double share : cycle.shares(value[SMOOTHNESS])) {
        start[at] = size * share;
        rates[at++] = Math.min(FASTEST, change / size / 2) * structure.step() / cycle.period();
      }
    }
  }

  /** The length of a setting. */
  static int dimensions(Structure structure) {
    return CYCLES + 2 * structure.cycles().size();
  }

  /**
   * The slopes, the swings and the waves are Ornstein-Uhlenbeck processes, and the level is the
   * slopes' integral plus a random walk.
   */
  Move over(double time) {
    double[] kept = new double[start.length];
    double[] added = new double[start.length];
    for (int i = 0; i < kept.length; i++) {
      boolean repeats = i > 0 && rates[i] == rates[i - 1];
      kept[i] = repeats ? kept[i - 1] : Math.exp(-rates[i] * time);
      added[i] = start[i] * (1 - kept[i] * kept[i]);
    }
    Move move =
        new Move(time, kept, added, new double[Structure.SWING], new double[Structure.SWING]);
    added[Structure.LEVEL] = wander * time;
    for (int i = Structure.SLOPE; i <= Structure.DRIFT; i++) {
      double lost = -Math.expm1(-rates[i] * time);
      added[Structure.LEVEL] +=
          start[i]
              * Math.max(0, 2 * (rates[i] * time - lost) - lost * lost)
              / (rates[i] * rates[i]);
      move.carried[i] = lost / rates[i];
      move.shared[i] = start[i] * lost * lost / rates[i];
    }
    return move;
  }
}
