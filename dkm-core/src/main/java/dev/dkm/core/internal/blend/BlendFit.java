package dev.dkm.core.internal.blend;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.dkm.api.Task;
import dev.dkm.api.math.Picks;
import dev.dkm.api.spi.learner.Component;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.graph.Graphs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A blend's weights and calibration, fitted to the rows that its members left out. */
public final class BlendFit {
  /** Rows that pin a few numbers down well; quadrature, being slow, gets a tenth of them. */
  private static final int ENOUGH_ROWS = 4000;

  /** Pulls the parts' shares towards each other by about as much as this many rows would. */
  private static final double EVENNESS = 1;

  /** Added to a squared error over its variance, so that its logarithm has no long tail below. */
  private static final double LEAST_ERROR = 0.1;

  /** The loss of held-out log-likelihood that shows a doubtful part to be right after all. */
  private static final double EVIDENCE = 1.5;

  private final Targets targets;
  private final Rows examples;
  private final boolean conjugate;
  private final int independent;
  private final int parts;

  /** For each row, one vote from each part. */
  private final List<List<List<Vote>>> ballots;

  private final List<double[]> weights;
  private final Supplier<List<Fitted>> fitted = Suppliers.memoize(this::calibrate);

  private record Fitted(Calibration calibration, double logLikelihood) {}

  private BlendFit(
      Targets targets,
      Rows examples,
      List<List<List<Vote>>> ballots,
      @Nullable List<double[]> weights,
      int independent) {
    this.independent = independent;
    this.targets = targets;
    this.examples = examples;
    this.ballots = ballots;
    this.parts = weights != null ? weights.get(0).length : ballots.get(0).size();
    this.conjugate =
        targets.task() == Task.REGRESSION
            && ballots.get(0).stream()
                .allMatch(part -> Vote.isGaussian(part.get(0).observations(0)));
    this.weights =
        weights != null
            ? weights
            : IntStream.range(0, targets.names().size()).mapToObj(this::weigh).toList();
  }

  /**
   * On the rows that every part has predicted. All must begin with the same ones.
   *
   * @param independent as in {@link Validation#of}
   */
  public static BlendFit of(
      Targets targets, Rows examples, List<List<Vote>> parts, int independent) {
    int rows = parts.stream().mapToInt(List::size).min().orElseThrow();
    return new BlendFit(
        targets,
        examples,
        IntStream.range(0, rows)
            .mapToObj(i -> parts.stream().map(part -> List.of(part.get(i))).toList())
            .toList(),
        null,
        independent);
  }

  /**
   * The same weights, calibrated anew with a model of the noise that has predicted each of {@link
   * #rows}.
   */
  public BlendFit withNoise(List<Vote> noise) {
    Map<Integer, Vote> byRow = Maps.uniqueIndex(noise, Vote::row);
    return new BlendFit(
        targets,
        examples,
        ballots.stream()
            .map(
                votes ->
                    Stream.concat(
                            votes.stream(),
                            Stream.of(List.of(Graphs.at(byRow, first(votes).row()))))
                        .toList())
            .toList(),
        weights,
        independent);
  }

  /** Whether every part is a regression under Gaussian noise. */
  public boolean isGaussian() {
    return conjugate;
  }

  /** The rows that it is fitted to. */
  public int[] rows() {
    return ballots.stream().mapToInt(votes -> first(votes).row()).toArray();
  }

  /** A part's weight for each target. */
  public List<Double> weights(int part) {
    return weights.stream().map(all -> all[part]).toList();
  }

  /** The largest share that a part has in any target. */
  public double share(int part) {
    return weights.stream()
        .mapToDouble(all -> all[part] / Arrays.stream(all).sum())
        .max()
        .orElseThrow();
  }

  /** A regression's, in total. */
  public double logLikelihood() {
    return fitted.get().stream().mapToDouble(Fitted::logLikelihood).sum();
  }

  public Validation validation() {
    Blend whole = blend();
    // The noise's model has no weight, and comes last.
    return Validation.judged(
        targets,
        examples,
        whole.calibrations(),
        whole,
        ballots,
        some ->
            new BlendFit(
                    targets,
                    examples,
                    some,
                    new BlendFit(
                            targets,
                            examples,
                            some.stream().map(votes -> votes.subList(0, parts)).toList(),
                            null,
                            independent)
                        .weights,
                    independent)
                .blend(),
        independent);
  }

  private Blend blend() {
    return new Blend(
        weights,
        IntStream.range(0, weights.size())
            .mapToObj(
                target -> {
                  Calibration best = fitted.get().get(target).calibration();
                  return !conjugate
                      ? best
                      : Validation.wary(
                          best,
                          targets,
                          used(target).stream()
                              .mapToDouble(
                                  votes ->
                                      first(votes).actual(target)
                                          - Blend.opinion(
                                                  votes, weights.get(target), best.limit(), target)
                                              .calibrated(best)
                                              .mean())
                              .toArray(),
                          independent);
                })
            .toList());
  }

  /**
   * What a model of the noise learns: by row, the centred logarithm of the squared error over its
   * variance; 0 where there is none.
   */
  public double[] surprises(int target) {
    double[] surprises = new double[examples.size()];
    List<List<List<Vote>>> filled = filled(target);
    double mean = 0;
    for (List<List<Vote>> votes : filled) {
      Calibration best = fitted.get().get(target).calibration();
      Component predicted =
          Blend.opinion(votes, weights.get(target), best.limit(), target).calibrated(best);
      surprises[first(votes).row()] =
          Math.log(
              Math.pow(first(votes).actual(target) - predicted.mean(), 2) / predicted.variance()
                  + LEAST_ERROR);
      mean += surprises[first(votes).row()] / filled.size();
    }
    for (List<List<Vote>> votes : filled) {
      surprises[first(votes).row()] -= mean;
    }
    return surprises;
  }

  private double[] weigh(int target) {
    double[] even = DoubleStream.generate(() -> 1.0 / parts).limit(parts).toArray();
    boolean classes = targets.task() == Task.CLASSIFICATION;
    List<List<List<Vote>>> used = used(target);
    if (used.isEmpty() || (parts == 1 && !classes)) {
      return even;
    }
    ToDoubleFunction<double[]> fit =
        classes ? labelFit(used) : conjugate ? errorFit(used, target) : densityFit(used, target);
    double[] best =
        PatternSearch.maximise(
            even,
            DoubleStream.generate(() -> 4).limit(parts).toArray(),
            w ->
                Arrays.stream(w).anyMatch(weight -> weight <= 0)
                    ? Double.NaN
                    : fit.applyAsDouble(w)
                        + EVENNESS * Arrays.stream(Blend.shares(w)).map(Math::log).sum()
                        - Math.pow(Math.log(Arrays.stream(w).sum()), 2) / 2);
    return classes ? best : Blend.shares(best);
  }

  private ToDoubleFunction<double[]> labelFit(List<List<List<Vote>>> used) {
    List<double[][]> logs =
        used.stream().map(votes -> Blend.logProbabilities(votes, targets.outputs())).toList();
    double[] rowWeights = rowWeights(used);
    int[] labels = used.stream().mapToInt(votes -> (int) first(votes).actual(0)).toArray();
    return w ->
        IntStream.range(0, labels.length)
            .mapToDouble(
                i ->
                    rowWeights[i]
                        * Validation.doubted(
                            Blend.probabilities(logs.get(i), w)[labels[i]], labels.length))
            .sum();
  }

  private static ToDoubleFunction<double[]> densityFit(List<List<List<Vote>>> used, int target) {
    if (Blend.areAlike(used.get(0), used.get(0).size(), target)) {
      return w -> logLikelihood(used, Blend.shares(w), 0, target).applyAsDouble(Calibration.NONE);
    }
    // In a mixture the weights leave each part's density as it is.
    double[] rowWeights = rowWeights(used);
    List<double[]> each =
        used.stream()
            .map(
                votes ->
                    votes.stream()
                        .mapToDouble(
                            part ->
                                Blend.alone(part, target)
                                    .calibrated(Calibration.NONE)
                                    .logDensity(first(votes).actual(target)))
                        .toArray())
            .toList();
    return w ->
        IntStream.range(0, rowWeights.length)
            .mapToDouble(
                i -> rowWeights[i] * WeightedParts.logDensity(each.get(i), Blend.shares(w)))
            .sum();
  }

  /** The log-likelihood of the errors under a Gaussian of their own variance. */
  private static ToDoubleFunction<double[]> errorFit(List<List<List<Vote>>> used, int target) {
    double[] rowWeights = rowWeights(used);
    double[][] errors =
        used.stream()
            .map(
                votes ->
                    votes.stream()
                        .mapToDouble(part -> part.get(0).mean(target) - first(votes).actual(target))
                        .toArray())
            .toArray(double[][]::new);
    double effective =
        effective(
            Stream.of(errors)
                .mapToDouble(row -> Math.pow(Arrays.stream(row).average().orElse(0), 2))
                .toArray());
    return w -> {
      double[] shares = Blend.shares(w);
      double total = Double.MIN_NORMAL;
      for (int i = 0; i < errors.length; i++) {
        double error = 0;
        for (int part = 0; part < shares.length; part++) {
          error += shares[part] * errors[i][part];
        }
        total += rowWeights[i] * error * error;
      }
      return -effective / 2 * Math.log(total);
    };
  }

  private List<Fitted> calibrate() {
    if (targets.task() == Task.CLASSIFICATION) {
      return List.of(new Fitted(Calibration.NONE, 0));
    }
    return IntStream.range(0, weights.size())
        .mapToObj(
            target -> {
              double limit = conjugate && parts > 1 ? limit(target) : 0;
              ToDoubleFunction<Calibration> fit =
                  logLikelihood(used(target), weights.get(target), limit, target);
              Set<Calibration.Correction> free = Calibration.corrections(targets, conjugate);
              if (ballots.get(0).size() > weights.get(target).length) {
                free.add(Calibration.Correction.VARYING);
              }
              Calibration best = Calibration.fit(free, fit).limited(limit);
              return new Fitted(best, fit.applyAsDouble(best));
            })
        .toList();
  }

  /**
   * The mean squared error, unless the errors are clearly larger with that as {@link
   * Calibration#limit}.
   */
  private double limit(int target) {
    List<List<List<Vote>>> used = used(target);
    DoubleFunction<double[]> squares =
        limit ->
            used.stream()
                .mapToDouble(
                    votes ->
                        first(votes).weight()
                            * Math.pow(
                                first(votes).actual(target)
                                    - Blend.opinion(votes, weights.get(target), limit, target)
                                        .calibrated(Calibration.NONE)
                                        .mean(),
                                2))
                .toArray();
    double[] plain = squares.apply(0);
    double total = Arrays.stream(plain).sum();
    double usual = total / Arrays.stream(rowWeights(used)).sum();
    return effective(plain) / 2 * Math.log(total / Arrays.stream(squares.apply(usual)).sum())
            > -EVIDENCE
        ? usual
        : 0;
  }

  /** A few large errors say less than their number would: Gaussian ones have a kurtosis of 3. */
  private static double effective(double[] squares) {
    return Math.min(
        squares.length,
        3
            * Math.pow(Arrays.stream(squares).sum(), 2)
            / (Double.MIN_NORMAL + Arrays.stream(squares).map(square -> square * square).sum()));
  }

  private static ToDoubleFunction<Calibration> logLikelihood(
      List<List<List<Vote>>> used, double[] weights, double limit, int target) {
    List<Blend.Opinion> opinions =
        used.stream().map(votes -> Blend.opinion(votes, weights, limit, target)).toList();
    double[] rowWeights = rowWeights(used);
    double[] y = used.stream().mapToDouble(votes -> first(votes).actual(target)).toArray();
    return trial ->
        IntStream.range(0, y.length)
            .mapToDouble(i -> rowWeights[i] * opinions.get(i).calibrated(trial).logDensity(y[i]))
            .sum();
  }

  private List<List<List<Vote>>> filled(int target) {
    return ballots.stream().filter(votes -> !Double.isNaN(first(votes).actual(target))).toList();
  }

  private List<List<List<Vote>>> used(int target) {
    return Picks.thin(
        filled(target),
        conjugate || targets.task() == Task.CLASSIFICATION ? ENOUGH_ROWS : ENOUGH_ROWS / 10);
  }

  private static double[] rowWeights(List<List<List<Vote>>> used) {
    return used.stream().mapToDouble(votes -> first(votes).weight()).toArray();
  }

  private static Vote first(List<List<Vote>> votes) {
    return votes.get(0).get(0);
  }
}
