package dev.dkm.inducing;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.learner.Offer;
import java.util.List;

/** The inducing-point GP, deep kernel and DKM for tables. docs/tables.md lists the sizes. */
record SparseRecipe(String model) implements Recipe {
  /** Up to this many rows, every step sees all of them. */
  static final int SMALL = 2000;

  private static final int LARGE = 20_000;
  private static final int BATCH = 512;
  private static final int ARCCOS_FEATURES = 6;

  @Override
  public int suitability(DataSummary data, Options options) {
    // A last resort for images. The GP and deep kernel give way to the exact ones on small tables.
    return data.images() ? 1 : model.equals("sparse") ? Offer.USUAL : 10;
  }

  @Override
  public Plan plan(DataSummary data, Options options) {
    int rows = data.rows();
    boolean small = rows <= SMALL;
    boolean gp = model.equals("gp");
    int count = Math.min(rows, options.get(Option.INDUCING).orElse(rows <= LARGE ? 64 : 128));
    Spec input =
        Spec.of("dense-input")
            .with("inducing", count)
            .with("selector", options.get(Option.SELECTOR).orElse(Spec.of("kmeans")));
    Spec gram =
        Spec.of("gram")
            .with("stochastic", options.get(Option.STOCHASTIC).orElse(false))
            .with("taylor", options.get(Option.TAYLOR).orElse(false));
    Options defaults =
        Options.DEFAULTS
            .with(Option.KERNEL, Spec.of(kernel(data)))
            .with(Option.LAYERS, small ? 2 : 4)
            .with(Option.NU, List.of(small ? 10.0 : 1.0));
    int steps = small ? (gp ? 500 : 300) : rows <= LARGE ? 2500 : Math.max(3500, rows / BATCH * 5);
    Stage stage =
        Stage.of(options, rows, Spec.of("adam"), steps, small ? rows : BATCH, small ? 0.07 : 0.03);
    return new Plan(
        input,
        Stacks.table(model, options, defaults, gram),
        false,
        count,
        1,
        List.of(),
        List.of(stage),
        List.of());
  }

  /**
   * Rough kernels overfit less in a DKM, and the GP beside it covers very smooth targets. On few
   * features arccos has a very low rank, and without the collapsed bound it trains slowly.
   */
  private String kernel(DataSummary data) {
    if (model.equals("gp")) {
      return "rbf";
    }
    return data.rows() <= SMALL && data.conjugate() && data.features().size() >= ARCCOS_FEATURES
        ? "arccos"
        : "matern32";
  }
}
