package dev.dkm.core.internal.builtin;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.solve.Solver;
import java.util.List;

/**
 * The full-rank model: its kernel is learned on small batches, and its output is solved for on all
 * rows.
 */
final class FullRankRecipe implements Recipe {
  /** The rows that a solve may take for each second of a time limit. */
  private static final int ROWS_PER_SECOND = 300;

  private static final int LARGE = 2000;

  /**
   * Effects that add up in logits look like interactions in the indicators that teach the kernel.
   */
  private static final double ADDITIVE_LOGITS = 8;

  @Override
  public String model() {
    return "full-rank";
  }

  @Override
  public int suitability(DataSummary data, Options options) {
    if (data.images()) {
      return 0;
    }
    return options
            .get(Option.INPUT)
            .filter(input -> input.id().equals(Architecture.FULL_RANK))
            .isPresent()
        ? 60
        : 1;
  }

  @Override
  public Plan plan(DataSummary data, Options options) {
    for (Option<?> option : List.of(Option.KERNEL, Option.LAYERS, Option.NU, Option.INDUCING)) {
      if (options.get(option).isPresent()) {
        throw new InputException(
            "A full-rank model has its own kernel and no layers; drop %s, or use --model sparse.",
            option);
      }
    }
    // On few rows more steps only overfit the kernel.
    int steps = Math.max(40, Math.min(100, data.rows() / 25));
    // A large table has detail that only larger batches show. Labels say less than numbers do, and
    // overfit sooner.
    boolean large = data.rows() > LARGE;
    double pace = !large ? 3 : data.conjugate() ? 4.5 : 2.2;
    Stage stage =
        Stage.of(
            options,
            data.rows(),
            Spec.of("adam"),
            steps,
            large ? 384 : 256,
            pace / Math.sqrt(steps));
    int rows =
        options
            .get(Option.TIME_LIMIT)
            .map(seconds -> (int) Math.min(Solver.MOST_ROWS, ROWS_PER_SECOND * (seconds + 3)))
            .orElse(Solver.MOST_ROWS);
    Spec input =
        Spec.of(Architecture.FULL_RANK)
            .with("batch", Math.max(2, stage.batch()))
            .with(Solver.ROWS, rows)
            .with("additive", data.conjugate() ? 1 : ADDITIVE_LOGITS);
    return new Plan(
        input, List.of(), false, stage.batch(), 1, List.of(), List.of(stage), List.of());
  }
}
