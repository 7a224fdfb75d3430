package dev.dkm.kernels.model;

import com.google.common.collect.Maps;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import java.util.List;
import java.util.Map;

/**
 * The exact GP as a part of a blend.
 *
 * @param averages whether each fold's hyperparameters are kept, which few rows pin down badly
 */
record ExactLearner(boolean averages) implements NetworkLearner {
  static final String ID = "exact";
  static final String AVERAGE = "average";
  static final String PRESET = "exact-gp";

  /**
   * So few rows cannot teach a Gram matrix much, and are best served by a smooth GP with a prior on
   * its length scales.
   */
  private static final int TINY = 75;

  @Override
  public List<Offer> offer(Problem problem) {
    DataSummary data = problem.summary();
    if (!problem.isOpen() || data.images() || problem.purpose() == Problem.Purpose.NOISE) {
      return List.of();
    }
    Options options = problem.options();
    boolean tiny =
        data.rows() <= TINY
            && data.conjugate()
            && data.features().size() < data.rows()
            && WrittenKernels.in(options).isEmpty()
            && !options.hasAny(Option.INDUCING);
    Options own =
        (tiny ? smooth(problem).with(options).without(Option.OPTIMISER) : options)
            .with(Option.PRESET, PRESET);
    int suitability =
        tiny && problem.purpose() == Problem.Purpose.BLEND ? Offer.USUAL : Offer.IF_NAMED;
    return NetworkLearner.byRecipe(problem.with(own))
        .map(
            offer ->
                Offer.of(
                    offer
                        .candidate()
                        .withLearner(
                            Spec.of(ID).with(AVERAGE, tiny && !options.hasAny(Option.TIME_COLUMN))),
                    suitability,
                    "sparse"))
        .stream()
        .toList();
  }

  @Override
  public List<Refit> refit(LearnerContext context, List<Map<String, Matrix>> folds) {
    return !averages
        ? NetworkLearner.super.refit(context, folds)
        : folds.stream()
            .map(
                fold ->
                    new Refit(
                        context.candidate().withStages(List.of()),
                        Maps.filterKeys(
                            fold,
                            name ->
                                !name.equals(Network.ROWS) && !name.startsWith(Network.OUTPUT))))
            .toList();
  }

  /**
   * Each category's level has a length scale too. Where no folds average those, their prior is
   * tighter until there are six rows for each.
   */
  private static Options smooth(Problem problem) {
    DataSummary data = problem.summary();
    boolean loose =
        problem.purpose() == Problem.Purpose.BLEND
            || problem.schema().columns().size() == data.features().size();
    double spread = Math.max(0.3, data.rows() / 6.0 / data.features().size());
    return Options.DEFAULTS
        .with(
            Option.KERNEL,
            Spec.parse(
                "matern52[*](lengthScale=~"
                    + (loose || spread >= 1 ? "1" : spread)
                    + ",variance=~2)"))
        .with(Option.STEPS, 30);
  }
}
