package dev.dkm.core.internal.model;

import dev.dkm.core.internal.format.ModelFile;
import dev.dkm.core.internal.output.Densities;
import dev.dkm.core.internal.output.TrainedLikelihood;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Corrections fitted to the rows that each member left out.
 *
 * @param model the logarithm of a factor on the latent variance; for classes, on the
 *     log-probabilities
 * @param noise the logarithm of a factor on the Gaussian noise variance
 * @param slope how the logarithm of both grows with the standardised prediction
 * @param tail one over the degrees of freedom of a Student-t that replaces the Gaussian
 */
public record Calibration(double model, double noise, double slope, double tail) {
  public static final Calibration NONE = new Calibration(0, 0, 0, 0);

  /** Keeps the variance finite and its estimate steady. */
  private static final double HEAVIEST_TAIL = 1 / 3.0;

  private static final double FARTHEST_LEVEL = 3;
  private static final double LEAST_PROBABILITY = 1e-12;

  /**
   * Maximises a total log-likelihood over the first few corrections, under a weak pull towards
   * none.
   */
  static Calibration fit(int corrections, ToDoubleFunction<Calibration> logLikelihood) {
    ToDoubleFunction<double[]> score =
        x ->
            logLikelihood.applyAsDouble(of(x))
                - (x[0] * x[0] / 9 + x[1] * x[1] / 9 + 4 * x[2] * x[2]) / 2;
    double[] best = new double[4];
    double reached = score.applyAsDouble(best);
    for (double step = 1; step > 0.02; ) {
      boolean moved = false;
      for (int move = 0; move < 2 * corrections; move++) {
        double[] trial = best.clone();
        trial[move / 2] += (move % 2 == 0 ? step : -step) / (move / 2 == 3 ? 10 : 1);
        double value =
            trial[3] >= 0 && trial[3] <= HEAVIEST_TAIL ? score.applyAsDouble(trial) : Double.NaN;
        if (value > reached + 1e-3) {
          best = trial;
          reached = value;
          moved = true;
        }
      }
      step /= moved ? 1 : 2;
    }
    return of(best);
  }

  static Calibration of(ModelFile.CalibrationEntry entry) {
    return new Calibration(entry.model(), entry.noise(), entry.slope(), entry.tail());
  }

  private static Calibration of(double[] x) {
    return new Calibration(x[0], x[1], x[2], x[3] < 1e-3 ? 0 : x[3]);
  }

  /**
   * One member's distribution. Held-out rows measure a member's squared error, which exceeds the
   * ensemble's by the members' disagreement d; and mixing them adds d once more. So the variance v
   * becomes {@code v^2 / (v + 2 d)}, which is {@code v - 2 d} for small d, and stays positive.
   */
  Component component(
      List<QuadratureComponent.Point> points, double mean, double variance, double disagreement) {
    TrainedLikelihood likelihood = points.get(0).likelihood();
    if (!likelihood.likelihood().isConjugate()) {
      return new QuadratureComponent(points, mean, variance * Math.exp(model));
    }
    double level = slope * Math.max(-FARTHEST_LEVEL, Math.min(FARTHEST_LEVEL, mean));
    double latent = variance * Math.exp(model + level);
    double total = latent + likelihood.given(mean).variance() * Math.exp(noise + level);
    double shrink = total / (total + 2 * disagreement);
    return new NormalOrStudent(
        mean, total * shrink + likelihood.knownNoise(), latent * shrink, tail);
  }

  ModelFile.CalibrationEntry toEntry() {
    return new ModelFile.CalibrationEntry(model, noise, slope, tail);
  }

  double[] temper(double[] probabilities) {
    double[] logits = new double[probabilities.length];
    Arrays.setAll(
        logits, c -> Math.exp(model) * Math.log(Math.max(probabilities[c], LEAST_PROBABILITY)));
    return Densities.softmax(logits);
  }
}
