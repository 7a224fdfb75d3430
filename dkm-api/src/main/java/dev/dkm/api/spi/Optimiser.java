package dev.dkm.api.spi;

/** A minimiser. All that it remembers is in one array, which checkpoints save. */
public interface Optimiser {
  /** A function to minimise. Its batch and noise stay fixed during one step. */
  interface Objective {
    /** The value at a point; NaN where it is undefined. */
    double evaluate(double[] point);

    /** The gradient at the last point evaluated. The next evaluation overwrites the array. */
    double[] gradient();
  }

  /** The length of the state for so many parameters. The state starts as zeros. */
  int stateSize(int parameterCount);

  /**
   * Moves {@code point} in place, and returns the value before the move.
   *
   * @param rates each parameter's learning rate for this step
   */
  double step(Objective objective, double[] point, double[] state, double[] rates);

  /** Whether it compares values across steps, and so needs the same batch and noise in each. */
  default boolean needsFixedObjective() {
    return false;
  }
}
