package dev.dkm.api.spi;

import dev.dkm.api.math.Shape;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A minimiser. All that it remembers is in one array, which checkpoints save. */
public interface Optimiser {
  /** One matrix among the parameters. */
  record Parameter(int offset, Shape shape, RateGroup group) {}

  /** A function to minimise. Its batch and noise stay fixed during one step. */
  interface Objective {
    /** The value at a point; NaN where it is undefined. */
    double evaluate(double[] point);

    /** The gradient at the last point evaluated. The next evaluation overwrites the array. */
    double[] gradient();

    /**
     * Runs {@code task} for 0 to {@code count - 1} on the training's threads, and returns when all
     * have ended. The tasks must not depend on their order.
     */
    default void inParallel(int count, IntConsumer task) {
      IntStream.range(0, count).forEach(task);
    }

    /** The parameters that make up the vector, in order; each lies row by row. */
    List<Parameter> parameters();
  }

  /** The length of the state for so many parameters. The state starts as zeros. */
  int stateSize(int parameterCount);

  /**
   * Moves {@code point} in place, and returns the value before the move.
   *
   * @param rates each parameter's learning rate for this step
   */
  double step(Objective objective, double[] point, double[] state, double[] rates);

  /**
   * The share of a stage's peak rates to use when a share of its steps, from 0 to 1, is done. By
   * default it rises over the first 5%, and falls to zero as a cosine.
   */
  default double schedule(double done) {
    return Math.min(1, done / 0.05) * (1 + StrictMath.cos(Math.PI * done)) / 2;
  }

  /** Whether it compares values across steps, and so needs the same batch and noise in each. */
  default boolean needsFixedObjective() {
    return false;
  }
}
