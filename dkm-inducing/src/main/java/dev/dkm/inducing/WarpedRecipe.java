package dev.dkm.inducing;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;

/**
 * The inducing-point DKM or GP on learned warps of the columns, sized to be one part of a blend.
 */
record WarpedRecipe(SparseRecipe plain) implements Recipe {
  /** The rows that full-batch training may visit in all. */
  private static final int SMALL_VISITS = 160_000;

  /** Times the root of the rows: so small a model has learned what it can in fewer epochs. */
  private static final double STEPS_PER_ROOT = 35;

  @Override
  public String model() {
    return plain.model();
  }

  /** Below the plain one's, so that only its id selects it. */
  @Override
  public int suitability(DataSummary data, Options options) {
    return data.images() ? 0 : 2;
  }

  @Override
  public Plan plan(DataSummary data, Options options) {
    Plan plan = plain.plan(data, size(data, options).with(options));
    return plan.withLayers(warped(plan.input()), plan.layers());
  }

  static Spec warped(Spec input) {
    return Spec.of("warped-input").with("input", input);
  }

  /**
   * Beside a full-rank part, which takes the fine detail, a DKM can be small. Other likelihoods
   * have none.
   */
  private Options size(DataSummary data, Options options) {
    int rows = data.rows();
    boolean beside = data.conjugate() || data.task() == Task.CLASSIFICATION;
    if (!model().equals("sparse") || !beside) {
      // Without a closed form, a sharp likelihood takes many steps to settle.
      boolean longer =
          !beside
              && model().equals("gp")
              && rows <= SparseRecipe.SMALL
              && options.get(Option.EPOCHS).isEmpty();
      return longer
          ? Options.DEFAULTS.with(Option.INDUCING, 32).with(Option.STEPS, 1500)
          : Options.DEFAULTS;
    }
    Options size =
        rows <= SparseRecipe.SMALL
            ? Options.DEFAULTS
                .with(Option.INDUCING, 32)
                .with(Option.STEPS, Math.min(150, SMALL_VISITS / rows))
            : Options.DEFAULTS
                .with(Option.LAYERS, 3)
                .with(Option.BATCH, 256)
                .with(Option.INDUCING, 64)
                .with(Option.STEPS, (int) Math.min(rows / 4.0, STEPS_PER_ROOT * Math.sqrt(rows)));
    return options.get(Option.EPOCHS).isPresent() ? size.without(Option.STEPS) : size;
  }
}
