package dev.dkm.core.internal.blend;

import java.util.function.ToDoubleFunction;

/**
 * Maximises a function of a few numbers by moving one at a time, in steps that halve when no move
 * helps. It ends coarsely, so a library's optimiser would change the model that an older run
 * resumes to.
 */
final class PatternSearch {
  private PatternSearch() {}

  /**
   * The best point found.
   *
   * @param divisors each number's first step is one over its divisor; an infinite one fixes it
   * @param score NaN out of bounds
   */
  static double[] maximise(double[] start, double[] divisors, ToDoubleFunction<double[]> score) {
    double[] best = start;
    double reached = score.applyAsDouble(best);
    for (double step = 1; step > 0.02; ) {
      boolean moved = false;
      for (int move = 0; move < 2 * best.length; move++) {
        double[] trial = best.clone();
        trial[move / 2] += (move % 2 == 0 ? step : -step) / divisors[move / 2];
        double value =
            Double.isInfinite(divisors[move / 2]) ? Double.NaN : score.applyAsDouble(trial);
        if (value > reached + 1e-3) {
          best = trial;
          reached = value;
          moved = true;
        }
      }
      step /= moved ? 1 : 2;
    }
    return best;
  }
}
