package dev.dkm.inducing;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import java.util.List;
import java.util.Optional;

/**
 * The inducing-point DKM or GP as a part of a blend, on warped columns.
 *
 * @param id {@code sparse} or {@code gp}
 */
record InducingLearner(String id) implements NetworkLearner {
  static final String DKM = "sparse";
  static final String GP = "gp";

  /** The noise is a smooth function, and few rows say much about it. */
  private static final Options NOISE =
      Options.DEFAULTS
          .with(Option.PRESET, "warped-gp")
          .with(Option.INDUCING, 16)
          .with(Option.STEPS, 60);

  /** A DKM with this share after a short schedule has found structure, and repays a long one. */
  private static final double PROMISING = 0.3;

  /** Labels say less than numbers do, and overfit sooner. */
  private static final double PROMISING_OF_CLASSES = 0.5;

  private static final int LONG_STEPS = 4000;

  @Override
  public List<Offer> offer(Problem problem) {
    if (problem.schema().spatial()) {
      return List.of();
    }
    boolean deep = id.equals(DKM);
    Optional<Offer> offer =
        switch (problem.purpose()) {
          case NOISE -> deep ? Optional.empty() : planned(problem.with(NOISE), Offer.USUAL);
          case STREAM -> deep ? streamed(problem) : Optional.empty();
          case ALONE, BLEND -> problem.isOpen() ? part(problem, deep) : Optional.empty();
        };
    return offer.stream().toList();
  }

  @Override
  public Optional<Candidate> further(LearnerContext context, double share) {
    Stage stage = context.candidate().plan().orElseThrow().stages().get(0);
    boolean repays =
        id.equals(DKM)
            && share
                > (context.schema().task() == Task.CLASSIFICATION
                    ? PROMISING_OF_CLASSES
                    : PROMISING)
            && stage.batch() < context.summary().rows()
            && stage.steps() < LONG_STEPS
            && !context.options().hasAny(Option.STEPS, Option.EPOCHS, Option.TIME_LIMIT);
    return repays
        ? Optional.of(context.candidate().withStages(List.of(stage.withSteps(LONG_STEPS))))
        : Optional.empty();
  }

  /**
   * A written kernel sees the columns as they are, and a user who sets the inducing points gets the
   * models that they were set for.
   */
  private Optional<Offer> part(Problem problem, boolean deep) {
    Options options = problem.options();
    boolean plain = options.hasAny(Option.INDUCING) || WrittenKernels.in(options).isPresent();
    String preset = (plain ? "sparse" : "warped") + (deep ? "" : "-gp");
    int suitability =
        problem.purpose() != Problem.Purpose.BLEND || usual(problem).isEmpty()
            ? Offer.IF_NAMED
            : deep ? Offer.USUAL : 2 * Offer.WORTH_TRYING;
    return planned(problem.with(options.with(Option.PRESET, preset)), suitability);
  }

  /**
   * The usual DKM, on warps for the sake of outliers. One that the user is tuning keeps them, like
   * the one that they started from.
   */
  private Optional<Offer> streamed(Problem problem) {
    if (!problem.with(problem.options().without(Option.NU).without(Option.LAYERS)).isOpen()
        || WrittenKernels.in(problem.options()).isPresent()) {
      return Optional.empty();
    }
    return usual(problem)
        .map(
            offer -> {
              Plan plan = offer.candidate().plan().orElseThrow();
              return Offer.of(
                  offer
                      .candidate()
                      .withPlan(plan.withLayers(WarpedRecipe.warped(plan.input()), plan.layers())),
                  offer.suitability() + 1);
            });
  }

  /**
   * The best recipe's offer, unless another plugin's recipe or a written kernel has taken the DKM's
   * place.
   */
  private static Optional<Offer> usual(Problem problem) {
    return NetworkLearner.byRecipe(problem).filter(offer -> offer.candidate().preset().equals(DKM));
  }

  private Optional<Offer> planned(Problem problem, int suitability) {
    return NetworkLearner.byRecipe(problem)
        .map(offer -> Offer.of(offer.candidate().withLearner(Spec.of(id)), suitability, RECIPES));
  }
}
