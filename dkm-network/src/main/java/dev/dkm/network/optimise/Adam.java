package dev.dkm.network.optimise;

import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Settings;

/** Adam. The state is the first moments, the second moments and the step count. */
record Adam(double beta1, double beta2) implements Optimiser {
  private static final double EPSILON = 1e-8;

  /** The parameters that a thread takes at a time. */
  private static final int SHARE = 8192;

  static Adam of(Settings settings) {
    return new Adam(
        settings.number("beta1", 0.9, 0, 0.9999), settings.number("beta2", 0.99, 0, 0.99999));
  }

  @Override
  public int stateSize(int parameterCount) {
    return 2 * parameterCount + 1;
  }

  @Override
  public double step(Objective objective, double[] point, double[] state, double[] rates) {
    double value = objective.evaluate(point);
    state[2 * point.length]++;
    objective.inParallel(
        (point.length + SHARE - 1) / SHARE,
        task ->
            move(
                task * SHARE,
                Math.min(point.length, (task + 1) * SHARE),
                objective.gradient(),
                point,
                state,
                rates));
    return value;
  }

  /** Updates a range of the parameters, once the step has been counted. */
  void move(int from, int to, double[] gradient, double[] point, double[] state, double[] rates) {
    int n = point.length;
    double first = 1 / (1 - StrictMath.pow(beta1, state[2 * n]));
    double second = 1 / (1 - StrictMath.pow(beta2, state[2 * n]));
    for (int i = from; i < to; i++) {
      double mean = beta1 * state[i] + (1 - beta1) * gradient[i];
      double square = beta2 * state[n + i] + (1 - beta2) * gradient[i] * gradient[i];
      state[i] = mean;
      state[n + i] = square;
      point[i] -= rates[i] * first * mean / (Math.sqrt(second * square) + EPSILON);
    }
  }
}
