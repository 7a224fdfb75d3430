package dev.dkm.tables.fullrank;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Extensions;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.Feature;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Learner;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.api.spi.learner.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The full-rank GP: its kernel is learned on small batches, and its output is solved for on all
 * rows.
 */
public final class FullRankLearner implements Learner {
  static final String ID = "full-rank";

  /** Its solver fits these, and any conjugate likelihood. */
  private static final Set<String> SOFTMAX = Set.of("softmax", "bernoulli");

  /**
   * After the DKM in a blend, since a model's first part is the one whose Gram matrices are shown.
   */
  private static final int BESIDE_THE_USUAL = Offer.USUAL - 10;

  private static final int FEW_ROWS = 1000;

  public static void register(Extensions extensions) {
    extensions.add(
        InputLayer.class,
        "warped-input",
        "Another input layer, on a learned monotone warp of each column (input)",
        WarpedInput::of);
    extensions.add(
        InputLayer.class,
        FullRankInput.ID,
        "A kernel between all training rows (batch, rows, kernel, written, linear, additive, nu)",
        FullRankInput::of);
    extensions.add(
        Learner.class,
        LinearLearner.ID,
        "A linear model on the terms of texts, sequences and molecules",
        settings -> new LinearLearner());
    extensions.add(
        Learner.class,
        ID,
        "A DKM of one Gram layer on warped columns, or a GP with a written kernel, solved on all"
            + " rows",
        settings -> new FullRankLearner());
  }

  static Network network(LearnerContext context) {
    return context.network(new BatchEvidence());
  }

  @Override
  public List<Offer> offer(Problem problem) {
    if (problem.schema().spatial() || problem.purpose() == Problem.Purpose.NOISE) {
      return List.of();
    }
    Options options = problem.options();
    Candidate candidate = Candidate.of(Spec.of(ID));
    if (problem.purpose() != Problem.Purpose.BLEND) {
      boolean asked =
          options
              .get(Option.INPUT)
              .filter(input -> input.id().equals(FullRankInput.ID))
              .isPresent();
      return List.of(
          Offer.of(
              candidate.withPlan(FullRankPlans.alone(problem.summary(), options)),
              asked ? Offer.SPECIALIST : Offer.IF_NAMED));
    }
    Candidate part = candidate.withPlan(FullRankPlans.inBlend(problem.summary(), options));
    boolean needed = !options.hasAny(Option.INDUCING) && !isCovered(problem);
    if (solves(problem, problem.likelihood())) {
      return List.of(
          new Offer(
              part,
              needed ? BESIDE_THE_USUAL : Offer.IF_NAMED,
              isDeepEnough(problem) ? Set.of("gp", "sparse") : Set.of("gp")));
    }
    return nearest(problem.create(Likelihood.class, problem.likelihood()))
        .map(
            own -> Offer.of(part.withLikelihood(own), needed ? Offer.WORTH_TRYING : Offer.IF_NAMED))
        .stream()
        .toList();
  }

  @Override
  public double check(LearnerContext context) {
    Options options = context.options();
    if (options.get(Option.MODEL).filter(ID::equals).isPresent()) {
      Stacks.nu(options, 1, 0);
      for (Option<?> option : List.of(Option.LAYERS, Option.INDUCING)) {
        if (options.hasAny(option)) {
          throw new InputException(
              "A full-rank model has one Gram layer and no inducing points; drop %s, or use --model"
                  + " sparse.",
              option);
        }
      }
    }
    if (!options.get(Option.STACK).orElse(List.of()).isEmpty()) {
      throw new InputException(
          "A full-rank layer stands alone; use --model full-rank, without a \"stack\".");
    }
    if (!solves(context, context.likelihood())) {
      throw new InputException(
          "A full-rank model takes the gaussian, bernoulli or softmax likelihood, not %s; use"
              + " --model auto.",
          context.likelihood().id());
    }
    return network(context).check() + 2 * Solver.bytes(context.summary().rows());
  }

  @Override
  public Map<String, Matrix> fit(LearnerContext context, Job job) {
    return network(context).train(job, new FullRankSteering(context, job));
  }

  @Override
  public Map<String, Matrix> fitPart(LearnerContext context, Map<String, Matrix> start, Rows rows) {
    return new Solver(context, start).solveRegion(rows);
  }

  @Override
  public Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    return Regions.areIn(weights)
        ? new RegionalPredictor(context, weights)
        : network(context).predictor(weights);
  }

  /** One member, with the folds' average kernel. */
  @Override
  public List<Refit> refit(LearnerContext context, List<Map<String, Matrix>> folds) {
    return List.of(new Refit(context.candidate().withStages(List.of()), Solver.average(folds)));
  }

  @Override
  public Optional<Map<String, Matrix>> update(
      LearnerContext context, Map<String, Matrix> weights, Rows added, Optional<Rows> all) {
    return all.map(rows -> new Solver(context, Solver.average(List.of(weights))).solve(rows, 0));
  }

  /**
   * Whether its own Gram layer does the sparse DKM's work. That one then gains under 1% for half of
   * the time, unless the rows are so few that any second opinion helps, or too many for one solve.
   * A user who sets its options gets it.
   */
  private static boolean isDeepEnough(Problem problem) {
    int rows = problem.summary().rows();
    return rows > FEW_ROWS
        && rows <= Solver.ONE_SOLVE
        && FullRankInput.suitsGram(
            problem.schema().columns().stream()
                .flatMap(column -> column.features().stream())
                .filter(feature -> feature.role() == Feature.Role.NUMBER)
                .count())
        && problem.schema().columns().stream()
            .flatMap(column -> column.features().stream())
            .noneMatch(feature -> feature.role() == Feature.Role.SUMMARY)
        && !problem
            .options()
            .hasAny(
                Option.KERNEL,
                Option.STEPS,
                Option.EPOCHS,
                Option.BATCH,
                Option.RATE,
                Option.OPTIMISER,
                Option.SELECTOR,
                Option.STOCHASTIC,
                Option.TAYLOR,
                Option.LINEAR);
  }

  private static boolean solves(Factories factories, Spec likelihood) {
    return SOFTMAX.contains(likelihood.id())
        || factories.create(Likelihood.class, likelihood).isConjugate();
  }

  /**
   * One that it can solve and that describes the same values, to blend with parts under the user's.
   * There is none for counts, bounds, orders or likelihoods that read more than y and f.
   */
  private static Optional<Spec> nearest(Likelihood likelihood) {
    if (!likelihood.sideColumns().isEmpty()) {
      return Optional.empty();
    }
    if (!(likelihood instanceof ScalarLikelihood scalar)) {
      return Optional.of(Spec.of("softmax"));
    }
    return Optional.ofNullable(
            Map.of(
                    ScalarLikelihood.Support.REAL,
                    "gaussian",
                    ScalarLikelihood.Support.BINARY,
                    "bernoulli")
                .get(scalar.support()))
        .filter(id -> scalar.latents().size() == 1)
        .map(Spec::of);
  }

  /**
   * Whether a written kernel is better off without it: an exact GP has all rows already, and random
   * batches miss a series' cycles.
   */
  private static boolean isCovered(Problem problem) {
    return WrittenKernels.in(problem.options()).isPresent()
        && (problem.options().hasAny(Option.TIME_COLUMN)
            || (problem.summary().conjugate()
                && NetworkLearner.byRecipe(problem)
                    .flatMap(offer -> offer.candidate().plan())
                    .filter(Plan::exact)
                    .isPresent()));
  }
}
