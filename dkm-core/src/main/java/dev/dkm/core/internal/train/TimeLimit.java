package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.learner.Problem;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.network.train.Deadline;
import dev.dkm.network.train.Pace;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Fits a single model's size and steps to a {@link Option#TIME_LIMIT}. */
final class TimeLimit {
  private TimeLimit() {}

  /**
   * Refuses options that set the length of training in two ways, or in one that the model cannot
   * follow.
   */
  static void check(Options options, Assignment first, boolean single) {
    if (options.hasAny(Option.PACE) && !single) {
      throw new InputException("--pace takes a single model; add --folds 1.");
    }
    for (Option<?> timing : List.of(Option.TIME_LIMIT, Option.PACE)) {
      if (options.hasAny(timing)
          && first.candidate().plan().filter(plan -> plan.stages().size() > 1).isPresent()) {
        throw new InputException(
            "%s takes a model that trains in one stage; do not use --model exact.", timing);
      }
    }
    for (Option<?> length : List.of(Option.STEPS, Option.EPOCHS, Option.PACE)) {
      if (options.hasAny(Option.TIME_LIMIT) && options.hasAny(length)) {
        throw new InputException(
            "--time-limit and %s both set the length of training; give one of them.", length);
      }
    }
    if (options.get(Option.PACE).filter(List::isEmpty).isPresent()) {
      throw new InputException("The pace is empty; give the steps that a timed run printed.");
    }
  }

  /**
   * Times the model as it stands, and gives the options with which its learner fills the time that
   * is left.
   */
  static Options filled(Ensemble ensemble, Deadline clock, Listener listener) {
    Function<Options, Assignment> plan =
        options ->
            ensemble
                .planner()
                .alone(ensemble.data().trainingRows(), options, Problem.Purpose.ALONE);
    Assignment trial = plan.apply(ensemble.options());
    if (trial.candidate().steps() == 0) {
      return ensemble.options();
    }
    clock.start(ensemble.closingRows(), trial.batch());
    try {
      ensemble.trial(
          trial,
          listener,
          (step, steps, loss, snapshot) -> {
            clock.stepped();
            if (clock.isSteady() || step == steps || listener.shouldStop()) {
              throw new CancellationException("Training was stopped.");
            }
          });
    } catch (CancellationException ended) {
      if (listener.shouldStop()) {
        throw ended;
      }
    }
    Options sized = ensemble.options().with(trial.learner().within(trial, clock.stepsAfterTrial()));
    return sized.with(Option.PACE, Pace.partsOf(plan.apply(sized).candidate().steps()));
  }

  /** The options that have been settled since some were given, as flags. */
  static String flags(Options settled, Options given, Registry registry) {
    return registry.options().stream()
        .filter(option -> !settled.get(option).equals(given.get(option)))
        .map(
            option -> {
              Object value = settled.get(option).orElseThrow();
              if (value instanceof Boolean on) {
                return on ? option.toString() : option.toString().replace("--", "--no-");
              }
              return option
                  + " "
                  + (value instanceof List<?> list
                      ? list.stream().map(String::valueOf).collect(Collectors.joining(","))
                      : value);
            })
        .collect(Collectors.joining(" "));
  }
}
