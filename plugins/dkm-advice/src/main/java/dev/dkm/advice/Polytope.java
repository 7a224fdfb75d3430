package dev.dkm.advice;

import dev.dkm.api.spi.input.Interval;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Moves rows of numbers to where some limits hold, exactly and on each column's own digits. */
final class Polytope {
  private static final int SWEEPS = 300;

  /** The most steps by which one column is moved so that another can settle a limit. */
  private static final int NUDGES = 12;

  private final List<Limit> limits;

  /** The places of the limited columns in a row, and their values. */
  private final int[] columns;

  private final Interval[] axes;

  /** For each limit and limited column. */
  private final double[][] weights;

  /** Given each column's name, and the values of those that are numbers. */
  Polytope(List<Limit> limits, List<String> names, IntFunction<Interval> numbers) {
    this.limits = limits;
    columns =
        IntStream.range(0, names.size())
            .filter(
                j -> limits.stream().anyMatch(limit -> limit.weights().containsKey(names.get(j))))
            .toArray();
    axes = IntStream.of(columns).mapToObj(numbers).toArray(Interval[]::new);
    weights =
        limits.stream()
            .map(
                limit ->
                    IntStream.of(columns)
                        .mapToDouble(j -> limit.weights().getOrDefault(names.get(j), 0.0))
                        .toArray())
            .toArray(double[][]::new);
  }

  /** Changes a row as little as it can, and returns whether the limits then hold. */
  boolean settle(double[] row) {
    double[] x = IntStream.of(columns).mapToDouble(j -> row[j]).toArray();
    if (excess(x) == 0) {
      return true;
    }
    double[] freedom =
        IntStream.range(0, x.length).mapToDouble(j -> freedom(axes[j], x[j])).toArray();
    if (!project(x, freedom)) {
      return false;
    }
    // The coarsest go first, and the others make up for each one's rounding while they can.
    for (int j :
        Ranks.highest(
            Stream.of(axes).mapToDouble(axis -> axis.step() / (axis.high() - axis.low())).toArray(),
            x.length)) {
      x[j] = axes[j].nearest(x[j]);
      freedom[j] = 0;
      double[] others = x.clone();
      if ((axes[j].whole() || limits.size() > 1) && project(others, freedom)) {
        System.arraycopy(others, 0, x, 0, x.length);
      }
    }
    for (int round = 0; round <= 2 * limits.size() && excess(x) > 0; round++) {
      if (!mend(x, 0, true) && !mend(x, NUDGES, true) && !mend(x, 0, false)) {
        break;
      }
    }
    IntStream.range(0, x.length).forEach(j -> row[columns[j]] = x[j]);
    return excess(x) == 0;
  }

  /**
   * The square of how fast a column's value changes with its place, so that a trace is not wiped
   * out.
   */
  private static double freedom(Interval axis, double value) {
    double place = axis.place(value);
    return Math.pow(axis.at(Math.min(1, place + 0.25)) - axis.at(Math.max(0, place - 0.25)), 2)
        + (axis.high() > axis.low() ? axis.step() * axis.step() : 0);
  }

  /**
   * To the nearest real point, by exact steps on one limit's multiplier at a time; false if it
   * finds none.
   */
  private boolean project(double[] x, double[] freedom) {
    double[] free = x.clone();
    double[] multipliers = new double[weights.length];
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (int c = 0; c < weights.length; c++) {
        move(free, c, freedom, -multipliers[c]);
        multipliers[c] = multiplier(free, c, freedom);
        if (Double.isNaN(multipliers[c])) {
          return false;
        }
        move(free, c, freedom, multipliers[c]);
      }
      Arrays.setAll(x, j -> clipped(j, free[j]));
      if (excess(x) < 1e-7) {
        return true;
      }
    }
    return excess(x) < 1e-2;
  }

  private void move(double[] free, int c, double[] freedom, double by) {
    Arrays.setAll(free, j -> free[j] + by * freedom[j] * weights[c][j]);
  }

  /**
   * The sum is piecewise linear in it, so each step reaches the limit or else the next column's
   * end. NaN if all reach theirs.
   */
  private double multiplier(double[] free, int c, double[] freedom) {
    double by = 0;
    for (int piece = 0; piece <= 4 * free.length; piece++) {
      double sum = 0;
      double size = 0;
      for (int j = 0; j < free.length; j++) {
        double term = weights[c][j] * clipped(j, free[j] + by * freedom[j] * weights[c][j]);
        sum += term;
        size += Math.abs(term);
      }
      double gap = Math.max(limits.get(c).low(), Math.min(limits.get(c).high(), sum)) - sum;
      if (Math.abs(gap) <= Limit.ROUNDING * size) {
        return by;
      }
      double slope = 0;
      double next = Double.POSITIVE_INFINITY;
      for (int j = 0; j < free.length; j++) {
        double speed = Math.signum(gap) * freedom[j] * weights[c][j];
        double now = free[j] + by * freedom[j] * weights[c][j];
        double slack =
            1e-11 * (axes[j].high() - axes[j].low() + Math.abs(free[j])) / Math.abs(speed);
        double enters = ((speed > 0 ? axes[j].low() : axes[j].high()) - now) / speed;
        double leaves = ((speed > 0 ? axes[j].high() : axes[j].low()) - now) / speed;
        if (speed != 0 && leaves > slack) {
          slope += enters > slack ? 0 : Math.abs(speed * weights[c][j]);
          next = Math.min(next, enters > slack ? enters : leaves);
        }
      }
      if (Double.isInfinite(next)) {
        return Math.abs(gap) <= 1e-9 * size ? by : Double.NaN;
      }
      by += Math.signum(gap) * Math.min(next, Math.abs(gap) / slope);
    }
    return by;
  }

  /**
   * Lowers the excess by solving a broken limit for one column, after moving another by some steps.
   * Off the grid, a real number takes the digits that it needs.
   */
  private boolean mend(double[] x, int nudges, boolean onGrid) {
    double[] best = x.clone();
    double least = excess(x);
    for (int nudge = nudges == 0 ? 0 : 2; nudge <= 2 * nudges + 1 && least > 0; nudge++) {
      for (int i = 0; i < (nudges == 0 ? 1 : x.length) && least > 0; i++) {
        double[] moved = x.clone();
        int steps = (nudge >> 1) * (nudge % 2 == 0 ? 1 : -1);
        moved[i] = steps == 0 ? x[i] : axes[i].nearest(x[i] + steps * axes[i].step());
        for (double[] trial : solutions(moved, onGrid)) {
          if (excess(trial) < least * (1 - 1e-6)) {
            least = excess(trial);
            best = trial;
          }
        }
      }
    }
    boolean better = !Arrays.equals(best, x);
    System.arraycopy(best, 0, x, 0, x.length);
    return better;
  }

  private List<double[]> solutions(double[] x, boolean onGrid) {
    List<double[]> all = new ArrayList<>(List.of(x));
    for (int c = 0; c < weights.length; c++) {
      double sum = sum(c, x);
      double gap = Math.max(limits.get(c).low(), Math.min(limits.get(c).high(), sum)) - sum;
      for (int j = 0; j < x.length && excess(c, x) > 0; j++) {
        double exact = x[j] + gap / weights[c][j];
        for (int side = -1; side <= 1 && weights[c][j] != 0; side++) {
          double[] trial = x.clone();
          trial[j] =
              onGrid || axes[j].whole()
                  ? axes[j].nearest(exact + side * axes[j].step())
                  : clipped(j, new BigDecimal(exact, new MathContext(14)).doubleValue());
          all.add(trial);
        }
      }
    }
    return all;
  }

  /** In steps of the columns. */
  private double excess(double[] x) {
    double total = 0;
    for (int c = 0; c < weights.length; c++) {
      total += excess(c, x);
    }
    return total;
  }

  private double excess(int c, double[] x) {
    double size = 0;
    double step = 0;
    for (int j = 0; j < x.length; j++) {
      size += Math.abs(weights[c][j] * x[j]);
      step += Math.abs(weights[c][j]) * axes[j].step();
    }
    return limits.get(c).excess(sum(c, x), size) / step;
  }

  private double sum(int c, double[] x) {
    double sum = 0;
    for (int j = 0; j < x.length; j++) {
      sum += weights[c][j] * x[j];
    }
    return sum;
  }

  private double clipped(int j, double value) {
    return Math.max(axes[j].low(), Math.min(axes[j].high(), value));
  }
}
