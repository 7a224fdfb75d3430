package dev.dkm.network.optimise;

import dev.dkm.api.spi.Optimiser;
import java.util.Arrays;

/**
 * L-BFGS with a backtracking line search; it ignores learning rates. The state is the gradient at
 * the point, a ring of steps s and gradient changes y, and then three counters.
 */
record Lbfgs(int history) implements Optimiser {
  private static final int TRIALS = 20;
  private static final double SUFFICIENT_DECREASE = 1e-4;

  /** Parameters are logarithms or of order 1, so a longer move is a jump into the unknown. */
  private static final double LONGEST_MOVE = 2;

  private static final int FRESH = 0;
  private static final int RUNNING = 1;
  private static final int CONVERGED = 2;

  @Override
  public int stateSize(int parameterCount) {
    return Math.multiplyExact(2 * history + 1, parameterCount) + 3;
  }

  @Override
  public boolean needsFixedObjective() {
    return true;
  }

  @Override
  public double step(Objective objective, double[] point, double[] state, double[] rates) {
    int n = point.length;
    int statusAt = state.length - 3;
    int valueAt = state.length - 2;
    int pairsAt = state.length - 1;
    if (state[statusAt] == FRESH) {
      state[valueAt] = objective.evaluate(point);
      System.arraycopy(objective.gradient(), 0, state, 0, n);
      state[statusAt] = RUNNING;
    }
    double value = state[valueAt];
    if (state[statusAt] == CONVERGED || Double.isNaN(value)) {
      return value;
    }
    int pairs = (int) state[pairsAt];
    double[] uphill = direction(state, n, pairs);
    double slope = dot(uphill, state, 0);
    double longest = Arrays.stream(uphill).map(Math::abs).max().orElse(0);
    double length = Math.min(pairs == 0 ? 1 / Math.sqrt(slope) : 1, LONGEST_MOVE / longest);
    double[] trial = new double[n];
    for (int attempt = 0; attempt < TRIALS && slope > 0; attempt++, length *= 0.3) {
      for (int i = 0; i < n; i++) {
        trial[i] = point[i] - length * uphill[i];
      }
      double reached = objective.evaluate(trial);
      if (reached < value - SUFFICIENT_DECREASE * length * slope) {
        state[pairsAt] += remember(state, pairs, point, trial, objective.gradient()) ? 1 : 0;
        state[valueAt] = reached;
        return value;
      }
    }
    // Start again from steepest descent, or stop if that is what failed.
    state[statusAt] = pairs == 0 ? CONVERGED : RUNNING;
    state[pairsAt] = 0;
    return value;
  }

  /** Moves to the trial point, and keeps the pair if its curvature is positive. */
  private boolean remember(
      double[] state, int pair, double[] point, double[] trial, double[] gradient) {
    int n = point.length;
    double curvature = 0;
    for (int i = 0; i < n; i++) {
      curvature += (trial[i] - point[i]) * (gradient[i] - state[i]);
    }
    for (int i = 0, at = stepAt(pair, n); i < n && curvature > 0; i++) {
      state[at + i] = trial[i] - point[i];
      state[at + n + i] = gradient[i] - state[i];
    }
    System.arraycopy(trial, 0, point, 0, n);
    System.arraycopy(gradient, 0, state, 0, n);
    return curvature > 0;
  }

  /** The inverse Hessian times the gradient, by the two-loop recursion. */
  private double[] direction(double[] state, int n, int pairs) {
    double[] q = Arrays.copyOf(state, n);
    int oldest = Math.max(0, pairs - history);
    double[] alpha = new double[history];
    double[] curvature = new double[history];
    for (int k = pairs - 1; k >= oldest; k--) {
      int s = stepAt(k, n);
      curvature[k % history] = dot(state, s, state, s + n, n);
      alpha[k % history] = dot(q, state, s) / curvature[k % history];
      add(q, -alpha[k % history], state, s + n);
    }
    if (pairs > 0) {
      int y = stepAt(pairs - 1, n) + n;
      add(q, curvature[(pairs - 1) % history] / dot(state, y, state, y, n) - 1, q, 0);
    }
    for (int k = oldest; k < pairs; k++) {
      int s = stepAt(k, n);
      add(q, alpha[k % history] - dot(q, state, s + n) / curvature[k % history], state, s);
    }
    return q;
  }

  private int stepAt(int pair, int n) {
    return (1 + 2 * (pair % history)) * n;
  }

  private static void add(double[] to, double scale, double[] from, int at) {
    for (int i = 0; i < to.length; i++) {
      to[i] += scale * from[at + i];
    }
  }

  private static double dot(double[] a, double[] b, int bAt) {
    return dot(a, 0, b, bAt, a.length);
  }

  private static double dot(double[] a, int aAt, double[] b, int bAt, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
      sum += a[aAt + i] * b[bAt + i];
    }
    return sum;
  }
}
