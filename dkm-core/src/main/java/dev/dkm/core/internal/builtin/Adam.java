package dev.dkm.core.internal.builtin;

import dev.dkm.api.spi.Optimiser;

/** Adam. The state is the first moments, the second moments and the step count. */
record Adam(double beta1, double beta2) implements Optimiser {
  private static final double EPSILON = 1e-8;

  @Override
  public int stateSize(int parameterCount) {
    return 2 * parameterCount + 1;
  }

  @Override
  public double step(Objective objective, double[] point, double[] state, double[] rates) {
    int n = point.length;
    double value = objective.evaluate(point);
    double[] gradient = objective.gradient();
    double steps = ++state[2 * n];
    double first = 1 / (1 - StrictMath.pow(beta1, steps));
    double second = 1 / (1 - StrictMath.pow(beta2, steps));
    for (int i = 0; i < n; i++) {
      double mean = beta1 * state[i] + (1 - beta1) * gradient[i];
      double square = beta2 * state[n + i] + (1 - beta2) * gradient[i] * gradient[i];
      state[i] = mean;
      state[n + i] = square;
      point[i] -= rates[i] * first * mean / (Math.sqrt(second * square) + EPSILON);
    }
    return value;
  }
}
