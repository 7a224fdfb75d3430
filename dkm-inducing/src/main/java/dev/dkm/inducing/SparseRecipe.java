package dev.dkm.inducing;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stacks;
import dev.dkm.api.spi.Stage;
import java.util.List;

/** The inducing-point GP, deep kernel and DKM for tables. */
record SparseRecipe(String model) implements Recipe {
  /** Up to this many rows, every step sees all of them. */
  private static final int SMALL = 2000;

  @Override
  public int suitability(DataSummary data, Options options) {
    return data.images() ? 1 : model.equals("sparse") ? 50 : 10;
  }

  @Override
  public Plan plan(DataSummary data, Options options) {
    int rows = data.rows();
    boolean small = rows <= SMALL;
    int count = Math.min(rows, options.get(Option.INDUCING).orElse(small ? 100 : 128));
    Spec input =
        Spec.of("dense-input")
            .with("inducing", count)
            .with("selector", options.get(Option.SELECTOR).orElse(Spec.of("kmeans")));
    Spec gram =
        Spec.of("gram")
            .with("stochastic", options.get(Option.STOCHASTIC).orElse(false))
            .with("taylor", options.get(Option.TAYLOR).orElse(false));
    Stage stage =
        Stage.of(options, rows, Spec.of("adam"), small ? 500 : 3000, small ? rows : 512, 0.03);
    return new Plan(
        input,
        Stacks.table(model, options, gram, small ? 5 : 1),
        false,
        count,
        1,
        List.of(),
        List.of(stage),
        List.of());
  }
}
