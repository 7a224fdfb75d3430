package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.spark.internal.DistributedFit;
import dev.dkm.spark.internal.Executors;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's side of a fit: plans from a sample, and leaves the streaming to the executors. */
final class Driver {
  private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

  private static final List<Option<?>> LOCAL_ONLY =
      List.of(
          Option.FOLDS,
          Option.LIMIT,
          Option.TIME_LIMIT,
          Option.PACE,
          Option.VALIDATION,
          Option.TIME_COLUMN,
          Option.PRECOMPUTED,
          Option.INIT,
          Option.CHECKPOINT,
          Option.CHECKPOINT_EVERY,
          Option.CHECKPOINT_AFTER);

  /** Any of these asks for the one network that they describe, in place of a blend. */
  private static final List<Option<?>> OF_A_NETWORK =
      List.of(
          Option.STEPS,
          Option.EPOCHS,
          Option.BATCH,
          Option.RATE,
          Option.OPTIMISER,
          Option.INDUCING,
          Option.SELECTOR,
          Option.LAYERS,
          Option.NU,
          Option.PRESET,
          Option.STACK,
          Option.INPUT,
          Option.FOLDS);

  private static final Listener LOGGING =
      new Listener() {
        @Override
        public void progress(Progress progress) {
          if (progress.step() % Math.max(1, progress.totalSteps() / 20) == 0) {
            LOG.info(
                "Step {}/{}, loss {}", progress.step(), progress.totalSteps(), progress.loss());
          }
        }

        @Override
        public void note(String message) {
          LOG.info(message);
        }

        @Override
        public void warning(String message) {
          LOG.warn(message);
        }
      };

  private Driver() {}

  /** The layout depends on the options, which name the side columns. */
  static Model fit(
      Dataset<?> frame, Function<Options, Layout> layouts, Options options, int partitions) {
    for (Option<?> option : LOCAL_ONLY) {
      if (options
          .get(option)
          .filter(value -> option != Option.FOLDS || !value.equals(1))
          .isPresent()) {
        throw new InputException(
            "The option '%s' does not apply on Spark, which trains on shuffled rows;"
                + " remove it.",
            option.name());
      }
    }
    Layout layout = layouts.apply(options);
    boolean alone =
        layout.inputs() instanceof ImageInputs
            || options.get(Option.MODEL).filter(model -> !model.equals("auto")).isPresent()
            || (!options.hasAny(Option.LEARNERS)
                && OF_A_NETWORK.stream().anyMatch(options::hasAny));
    Optional<String> group;
    try (ShuffledRows rows = new ShuffledRows(frame, layout, options, !alone)) {
      ShuffledRows.Survey survey = rows.survey();
      group =
          options.hasAny(Option.GROUP) || !(layout.inputs() instanceof ColumnInputs)
              ? Optional.empty()
              : DistributedFit.group(survey.sample().table(), withTarget(survey, options));
      if (group.isEmpty()) {
        try (SparkExecutors executors =
            new SparkExecutors(
                frame.sparkSession(),
                preprocessing -> rows.shards(survey, preprocessing, partitions))) {
          return fit(survey, executors, options, alone);
        }
      }
    }
    LOG.info("Column '{}' is a repeated id, and groups the rows.", group.get());
    return fit(frame, layouts, options.with(Option.GROUP, group.get()), partitions);
  }

  static Model fit(
      ShuffledRows.Survey survey, Executors executors, Options options, boolean alone) {
    return new DistributedFit(
            executors, survey.layout().inputs()::places, survey.training(), survey.heldOut(), alone)
        .run(survey.sample(), withTarget(survey, options), LOGGING);
  }

  /** A DataFrame has null for a gap, so a label such as NA is a class. */
  private static Options withTarget(ShuffledRows.Survey survey, Options given) {
    return given
        .with(Option.TARGET, List.of(survey.layout().label()))
        .plus(
            Option.NOT_MISSING,
            survey.labels().stream().map(Cells::trim).filter(Cells::isGap).toList());
  }
}
