package dev.dkm.kernels.model;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import dev.dkm.api.spi.Stage;
import java.util.List;

/** The exact GP, deep kernel and DKM. */
record ExactRecipe(String model) implements Recipe {
  /** Above this many rows, an approximate GP or deep kernel is preferred if there is one. */
  private static final int SMALL = 1200;

  private static final Options DEFAULTS =
      Options.DEFAULTS
          .with(Option.KERNEL, Spec.of("rbf"))
          .with(Option.LAYERS, 2)
          .with(Option.NU, List.of(5.0));

  /** A kernel that saturates lets learned Gram matrices part the rows on either side of a jump. */
  private static final Options LEARNING =
      Options.DEFAULTS.with(
          Option.KERNEL, Spec.of("sum").with("of", List.of(Spec.of("erf"), Spec.of("rbf"))));

  @Override
  public int suitability(DataSummary data, Options options) {
    if (data.images()) {
      return 0;
    }
    // Above the inducing-point GP and deep kernel while it is affordable, and otherwise a last
    // resort.
    return !model.equals("exact") && data.rows() <= SMALL && options.get(Option.INDUCING).isEmpty()
        ? 20
        : 1;
  }

  @Override
  public Plan plan(DataSummary data, Options options) {
    int rows = data.rows();
    Options chosen = model.equals("exact") ? LEARNING.with(options) : options;
    List<Spec> layers = Stacks.table(model, chosen, DEFAULTS, Spec.of(ExactLayers.GRAM));
    boolean closedForm = data.conjugate();
    Stage stage =
        closedForm
            ? Stage.of(options.without(Option.BATCH), rows, Spec.of("lbfgs"), 50, rows, 0.05)
            : Stage.of(options, rows, Spec.of("adam"), 200, rows, 0.05);
    List<Stage> stages = List.of(stage);
    if (closedForm
        && layers.stream()
            .anyMatch(
                layer -> layer.settings().get("nu") instanceof Double nu && Double.isFinite(nu))) {
      // Moving the Gram matrices and the hyperparameters together lets the noise collapse.
      Stage first = new Stage(stage.optimiser(), (stage.steps() + 1) / 2, rows, stage.rates());
      Stage second = new Stage(stage.optimiser(), stage.steps() / 2, rows, stage.rates());
      boolean given =
          options.get(Option.STEPS).isPresent() || options.get(Option.EPOCHS).isPresent();
      stages =
          List.of(
              (given ? first : stage).scale(RateGroup.GRAM, 0),
              (given ? second : stage).scale(RateGroup.HYPER, 0));
    }
    return new Plan(
        Spec.of(ExactLayers.INPUT), layers, true, rows, 1, List.of(), stages, List.of());
  }
}
