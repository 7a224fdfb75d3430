package dev.dkm.tables.fullrank;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.WrittenKernels;
import java.util.List;
import java.util.Optional;

/** The full-rank model's kernel and schedule. */
final class FullRankPlans {
  /** The rows that a solve may take for each second of a time limit. */
  private static final int ROWS_PER_SECOND = 300;

  private static final int LARGE = 2000;
  private static final int BATCH = 256;

  /**
   * Effects that add up in logits look like interactions in the indicators that teach the kernel.
   */
  private static final double ADDITIVE_LOGITS = 8;

  /**
   * A sharp peak magnifies float32's rounding between rows that are nearly equal. But a table too
   * large for one solve has so many of those that a blunt one loses detail.
   */
  private static final double BLUNT_PEAK = 0.01;

  /** The Gram layer's pull, and its share of the rate. Both were chosen on out-of-fold rows. */
  private static final double NU = 10;

  private static final double GRAM_RATE = 0.3;

  private FullRankPlans() {}

  static Plan alone(DataSummary data, Options options) {
    // A large table has detail that only larger batches show. Labels say less than numbers do, and
    // overfit sooner.
    boolean large = data.rows() > LARGE;
    double pace = !large ? 3 : data.task() == Task.REGRESSION ? 4.5 : 2.2;
    Stage stage =
        Stage.of(
                options,
                data.rows(),
                Spec.of("adam"),
                steps(data),
                large ? 384 : BATCH,
                pace / Math.sqrt(steps(data)))
            .scale(RateGroup.GRAM, GRAM_RATE);
    Spec input =
        options
            .get(Option.INPUT)
            .filter(own -> own.id().equals(FullRankInput.ID))
            .orElseGet(() -> input(data, options));
    return new Plan(
        input.with("batch", Math.max(2, stage.batch())),
        List.of(),
        false,
        stage.batch(),
        1,
        List.of(),
        List.of(stage),
        List.of());
  }

  /** The user's schedule is meant for the DKM, and may only shorten this part's. */
  static Plan inBlend(DataSummary data, Options options) {
    int asked =
        Stage.of(
                options,
                data.rows(),
                Spec.of("adam"),
                steps(data),
                data.rows() > LARGE ? BATCH : data.rows(),
                0)
            .steps();
    Options own =
        options
            .without(Option.EPOCHS)
            .without(Option.BATCH)
            .without(Option.RATE)
            .without(Option.OPTIMISER);
    return alone(data, own.with(Option.STEPS, Math.min(asked, steps(data))));
  }

  /** On few rows more steps only overfit the kernel. */
  private static int steps(DataSummary data) {
    return Math.max(40, Math.min(100, data.rows() / 25));
  }

  private static Spec input(DataSummary data, Options options) {
    int rows =
        options
            .get(Option.TIME_LIMIT)
            .map(seconds -> (int) Math.min(Solver.MOST_ROWS, ROWS_PER_SECOND * (seconds + 3)))
            .orElse(Solver.MOST_ROWS);
    Spec input = Spec.of(FullRankInput.ID).with(Solver.ROWS, rows).with(Solver.FLOAT32, true);
    Optional<Spec> written = WrittenKernels.in(options);
    if (written.isPresent()) {
      return input.with("written", WrittenKernels.expression(written.get(), 1e-6));
    }
    Spec warped =
        input
            .with(
                "peak",
                data.rows() >= Solver.FEWEST_ROUNDED && data.rows() <= Solver.ONE_SOLVE
                    ? BLUNT_PEAK
                    : FullRankInput.SHARP_PEAK)
            .with(
                "nu", options.get(Option.NU).flatMap(each -> each.stream().findFirst()).orElse(NU))
            .with("additive", data.task() == Task.REGRESSION ? 1 : ADDITIVE_LOGITS);
    return options
        .get(Option.KERNEL)
        .map(
            kernel ->
                warped
                    .with("kernel", kernel)
                    .with("linear", options.get(Option.LINEAR).orElse(true)))
        .orElse(warped);
  }
}
