package dev.dkm.core.internal.blend;

import dev.dkm.api.internal.LatentGrid;
import dev.dkm.api.math.Densities;
import dev.dkm.api.spi.learner.Component;
import dev.dkm.api.spi.learner.Observation;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.files.format.ModelFile;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Corrections fitted to the rows that each member left out.
 *
 * @param model the logarithm of a factor on the latent variance; for classes, on the
 *     log-probabilities
 * @param noise the logarithm of a factor on the Gaussian noise variance
 * @param slope how the logarithm of both grows with the standardised prediction; for classes, the
 *     logarithm of a power on each one's gap to the likeliest
 * @param tail one over the degrees of freedom of a Student-t that replaces the Gaussian
 * @param varying how the logarithm of both variances grows with what a blend's model of the noise
 *     says
 * @param usual the held-out rows' mean squared error
 * @param pull how far the logarithm of a smaller variance moves towards that
 * @param limit the latent variance beyond which a blend's part counts for less; 0 for none
 * @param widest the most that the factors make of a latent variance, since they say nothing of the
 *     far larger ones beyond the data; 0 for no bound
 */
public record Calibration(
    double model,
    double noise,
    double slope,
    double tail,
    double varying,
    double usual,
    double pull,
    double limit,
    double widest) {
  public static final Calibration NONE = new Calibration(0, 0, 0, 0, 0, 0, 0, 0, 0);

  /**
   * From so many independent held-out rows on, what is fitted to them holds on new rows as it is.
   */
  static final int PLENTY = 250;

  /** Keeps the variance finite and its estimate steady. */
  private static final double HEAVIEST_TAIL = 1 / 3.0;

  /** Twice the standardised target's deviation, squared. */
  private static final double WIDE = 4;

  private static final double FARTHEST_LEVEL = 3;
  private static final double LEAST_PROBABILITY = 1e-12;

  /** The gap between log-probabilities that the power leaves as it is. */
  private static final double USUAL_GAP = 3;

  /** Fewer labels pin down a temperature, but no power beside it. */
  private static final int FEWEST_FOR_POWER = 500;

  /**
   * The prior deviation of the power's logarithm. Models need about this much, and 1,000 labels
   * alone would be wrong by as much again.
   */
  private static final double USUAL_LOG_POWER = 0.1;

  /** In the order of the record's components. */
  enum Correction {
    MODEL,
    NOISE,
    SLOPE,
    TAIL,
    VARYING
  }

  /** Those that suit a numeric target. A heavy tail would give a transformed one no mean. */
  static Set<Correction> corrections(Targets targets, boolean conjugate) {
    return EnumSet.range(
        Correction.MODEL,
        !conjugate ? Correction.MODEL : targets.log() ? Correction.SLOPE : Correction.TAIL);
  }

  /** Maximises a total log-likelihood over some corrections, under a weak pull towards none. */
  static Calibration fit(Set<Correction> free, ToDoubleFunction<Calibration> logLikelihood) {
    double[] divisors =
        Stream.of(Correction.values())
            .mapToDouble(
                c -> !free.contains(c) ? Double.POSITIVE_INFINITY : c == Correction.TAIL ? 10 : 1)
            .toArray();
    return of(
        PatternSearch.maximise(
            new double[5],
            divisors,
            x ->
                x[3] < 0 || x[3] > HEAVIEST_TAIL || x[4] < 0
                    ? Double.NaN
                    : logLikelihood.applyAsDouble(of(x))
                        - (x[0] * x[0] / 9 + x[1] * x[1] / 9 + 4 * x[2] * x[2] + x[4] * x[4]) / 2));
  }

  /** The temperature and power for so many labels. */
  static Calibration fitClasses(int labels, ToDoubleFunction<Calibration> logLikelihood) {
    return fit(
        labels < FEWEST_FOR_POWER
            ? Set.of(Correction.MODEL)
            : Set.of(Correction.MODEL, Correction.SLOPE),
        trial ->
            logLikelihood.applyAsDouble(trial) - Math.pow(trial.slope / USUAL_LOG_POWER, 2) / 2);
  }

  public static Calibration of(ModelFile.CalibrationEntry entry) {
    return new Calibration(
        entry.model(),
        entry.noise(),
        entry.slope(),
        entry.tail(),
        entry.varying(),
        entry.usual(),
        entry.pull(),
        entry.limit(),
        entry.widest());
  }

  private static Calibration of(double[] x) {
    return new Calibration(x[0], x[1], x[2], x[3] < 1e-3 ? 0 : x[3], x[4], 0, 0, 0, 0);
  }

  Calibration limited(double other) {
    return new Calibration(model, noise, slope, tail, varying, usual, pull, other, widest);
  }

  /**
   * Allows for having been fitted to few rows, as Student's t does for a mean: the variance is
   * larger, its tail heavier, and a small one is trusted less. The constants are those that the
   * intervals benchmark's other seeds favour. With plenty of rows it gets a bound instead.
   */
  Calibration wary(int rows, DoubleSummaryStatistics squares, boolean tailed) {
    if (rows >= PLENTY) {
      return new Calibration(
          model, noise, slope, tail, varying, usual, pull, limit, Math.max(WIDE, squares.getMax()));
    }
    double wider = Math.log1p(26.0 / (rows + 12));
    return new Calibration(
        model + wider,
        noise + wider,
        slope,
        tailed ? Math.max(tail, Math.min(0.25, 10.0 / rows)) : 0,
        varying,
        squares.getAverage(),
        5.0 / (rows + 5),
        limit,
        widest);
  }

  /**
   * One member's distribution. Held-out rows measure a member's squared error, which exceeds the
   * ensemble's by the members' disagreement d; and mixing them adds d once more. So the variance v
   * becomes {@code v^2 / (v + 2 d)}, which is {@code v - 2 d} for small d, and stays positive.
   */
  Component component(Vote vote, int target, double disagreement) {
    Optional<Component> finished = vote.marginals().finished(vote.index(), target);
    if (finished.isPresent()) {
      return finished.get();
    }
    double mean = vote.mean(target);
    List<Observation> observations = vote.observations(target);
    return Vote.isGaussian(observations)
        ? gaussian(
            mean,
            vote.variance(target),
            observations.get(0).given(mean).variance(),
            vote.knownNoise(target),
            0,
            disagreement)
        : component(observations, mean, vote.variance(target));
  }

  /** The same for any other observations, which have only the latent variance to correct. */
  Component component(List<Observation> observations, double mean, double variance) {
    return new QuadratureComponent(new LatentGrid(observations, mean, variance * Math.exp(model)));
  }

  /** The same under Gaussian noise, of which a part is learned and a part known. */
  Component gaussian(
      double mean,
      double variance,
      double learned,
      double known,
      double noiseLevel,
      double disagreement) {
    double level =
        slope * Math.max(-FARTHEST_LEVEL, Math.min(FARTHEST_LEVEL, mean)) + varying * noiseLevel;
    double latent = variance * Math.exp(model + level);
    latent = widest > 0 ? Math.min(latent, Math.max(variance, widest)) : latent;
    double total = latent + learned * Math.exp(noise + level);
    total *= total > 0 && total < usual ? Math.pow(usual / total, pull) : 1;
    double shrink = total / (total + 2 * disagreement);
    return new NormalOrStudent(mean, total * shrink + known, latent * shrink, tail);
  }

  public ModelFile.CalibrationEntry toEntry() {
    return new ModelFile.CalibrationEntry(
        model, noise, slope, tail, varying, usual, pull, limit, widest);
  }

  static double log(double probability) {
    return Math.log(Math.max(probability, LEAST_PROBABILITY));
  }

  /** Smoothed labels squeeze the wide gaps most, which a temperature alone cannot undo. */
  double[] temper(double[] probabilities) {
    double top = log(Arrays.stream(probabilities).max().orElseThrow());
    double factor = -USUAL_GAP * Math.exp(model);
    double power = Math.exp(slope);
    double[] logits = new double[probabilities.length];
    Arrays.setAll(logits, c -> factor * Math.pow((top - log(probabilities[c])) / USUAL_GAP, power));
    return Densities.softmax(logits);
  }
}
