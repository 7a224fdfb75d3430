package dev.dkm.kernels.model;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Plans for kernels on columns: a recipe's usual plan, with that kernel in place of its first. */
final class WrittenPlans {
  /**
   * Hyperparameters of several terms take L-BFGS longer to settle, which only small tables can
   * afford.
   */
  private static final int FEW_ROWS = 500;

  private static final int INDUCING = 128;

  /** An inducing point that moved at the usual rate would skip whole cycles. */
  private static final double INDUCING_RATE = 0.02;

  private WrittenPlans() {}

  /**
   * Unless the user asks for layers above it, the kernel is used as written. A cluster cannot train
   * an exact model.
   */
  static Options options(Problem problem) {
    if (!problem.isOpen() || problem.summary().images()) {
      return problem.options();
    }
    Options usual =
        problem.purpose() == Problem.Purpose.STREAM
            ? Options.DEFAULTS.with(Option.INDUCING, INDUCING)
            : Options.DEFAULTS;
    return usual.with(problem.options()).with(Option.MODEL, "gp");
  }

  /**
   * With more inducing points than usual, and so without the exact model, where that would be slow.
   */
  static Options sized(DataSummary data, Options options) {
    boolean slow = !data.conjugate() && data.rows() > 2 * INDUCING;
    return slow ? Options.DEFAULTS.with(Option.INDUCING, INDUCING).with(options) : options;
  }

  static Plan plan(Recipe recipe, Problem problem, Spec kernel, Options options) {
    DataSummary data = problem.summary();
    Options plain = options.without(Option.KERNEL);
    Plan usual = recipe.plan(data, plain);
    if (!Set.of(ExactLayers.INPUT, "dense-input").contains(usual.input().id()) || data.images()) {
      throw new InputException(
          "A kernel on columns needs a table, and the model gp, deep-kernel, exact, sparse or"
              + " full-rank; change --kernel or the model.");
    }
    Plan plan =
        usual.exact()
            ? usual
            : recipe.plan(data, Options.DEFAULTS.with(Option.INDUCING, INDUCING).with(plain));
    List<Spec> layers = plan.layers().stream().skip(1).toList();
    // Only noise keeps an exact GP's matrix positive definite without a nugget.
    Spec expression =
        WrittenKernels.expression(
            kernel, plan.exact() && data.conjugate() && layers.isEmpty() ? 0.0 : 1e-6);
    double moving = WrittenKernels.needsRealRows(kernel, problem) ? 0 : INDUCING_RATE;
    List<Stage> stages = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      boolean longer =
          !options.hasAny(Option.STEPS, Option.EPOCHS)
              && stages.isEmpty()
              && stage.optimiser().id().equals("lbfgs")
              && data.rows() <= FEW_ROWS;
      stages.add(
          stage.withSteps(stage.steps() * (longer ? 3 : 1)).scale(RateGroup.INDUCING, moving));
    }
    return plan.withLayers(plan.input().with("kernel", expression), layers).withStages(stages);
  }
}
