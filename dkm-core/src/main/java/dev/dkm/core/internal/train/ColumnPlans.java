package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.builtin.ExactLayers;
import dev.dkm.core.internal.builtin.KernelExpression;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.ColumnNames;
import dev.dkm.core.internal.preprocess.Precomputed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Plans for kernels on columns: a recipe's usual plan, with that kernel in place of its first. */
public final class ColumnPlans {
  /**
   * Hyperparameters of several terms take L-BFGS longer to settle, which only small tables can
   * afford.
   */
  private static final int FEW_ROWS = 500;

  private static final int INDUCING = 128;

  /** An inducing point that moved at the usual rate would skip whole cycles. */
  private static final double INDUCING_RATE = 0.02;

  private ColumnPlans() {}

  /**
   * The options, with all columns named for a kernel that takes columns and has been given none.
   */
  public static Options spelled(Registry registry, Options options) {
    return options
        .get(Option.KERNEL)
        .map(kernel -> options.with(Option.KERNEL, spelled(registry, kernel)))
        .orElse(options);
  }

  private static Spec spelled(Registry registry, Spec spec) {
    if (!ColumnNames.parts(spec).isEmpty()) {
      return spec.with(
          "of", ColumnNames.parts(spec).stream().map(part -> spelled(registry, part)).toList());
    }
    return registry.ids(ColumnKernel.class).contains(spec.id())
            && !registry.ids(Kernel.class).contains(spec.id())
        ? ColumnNames.on(ColumnNames.ALL, spec)
        : spec;
  }

  /** The kernel on columns that the options ask for, if any. */
  static Optional<Spec> kernel(Registry registry, Options options) {
    Optional<Spec> written =
        spelled(registry, options).get(Option.KERNEL).filter(ColumnNames::areIn);
    if (!options.get(Option.PRECOMPUTED).orElse(false)) {
      return written;
    }
    if (options.get(Option.KERNEL).isPresent()) {
      throw new InputException("--precomputed is the kernel; drop --kernel.");
    }
    return Optional.of(Spec.of(Precomputed.KERNEL));
  }

  /**
   * With more inducing points than usual, and so without the exact model, where that would be slow.
   */
  static Options sized(DataSummary data, Options options) {
    boolean slow = !data.conjugate() && data.rows() > 2 * INDUCING;
    return slow ? Options.DEFAULTS.with(Option.INDUCING, INDUCING).with(options) : options;
  }

  static Plan plan(Recipe recipe, DataSummary data, Spec kernel, Options options) {
    Options plain = options.without(Option.KERNEL);
    Plan usual = recipe.plan(data, plain);
    if (!Set.of(ExactLayers.INPUT, "dense-input").contains(usual.input().id()) || data.images()) {
      throw new InputException(
          "A kernel on columns needs a table, and the model gp, deep-kernel, exact or sparse;"
              + " change --kernel or the model.");
    }
    Plan plan =
        usual.exact()
            ? usual
            : recipe.plan(data, Options.DEFAULTS.with(Option.INDUCING, INDUCING).with(plain));
    List<Spec> layers = plan.layers().stream().skip(1).toList();
    // Only noise keeps an exact GP's matrix positive definite without a nugget.
    Spec expression =
        Spec.of(KernelExpression.ID)
            .with("of", kernel)
            .with("nugget", plan.exact() && data.conjugate() && layers.isEmpty() ? 0.0 : 1e-6);
    boolean open = options.get(Option.STEPS).isEmpty() && options.get(Option.EPOCHS).isEmpty();
    List<Stage> stages = new ArrayList<>();
    for (Stage stage : plan.stages()) {
      boolean longer =
          open
              && stages.isEmpty()
              && stage.optimiser().id().equals("lbfgs")
              && data.rows() <= FEW_ROWS;
      stages.add(
          new Stage(
                  stage.optimiser(), stage.steps() * (longer ? 3 : 1), stage.batch(), stage.rates())
              .scale(
                  RateGroup.INDUCING, kernel.id().equals(Precomputed.KERNEL) ? 0 : INDUCING_RATE));
    }
    return new Plan(
        plan.input().with("kernel", expression),
        layers,
        plan.exact(),
        plan.inducingCount(),
        plan.outputPenalty(),
        plan.augmentations(),
        stages,
        plan.notes());
  }
}
