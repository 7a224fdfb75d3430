package dev.dkm.core.internal.train;

import com.google.common.collect.ImmutableMap;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.model.Assignment;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Finds the options that were given and change nothing, by planning the run without each and with
 * other values. Learners do not say what they read, and much that they read is then overridden.
 */
final class IdleOptions {
  private static final List<Spec> UNKNOWN = List.of(Spec.of("no-such-id"));

  /** Those that only steer a network's plan, with other values to try. */
  private static final Map<Option<?>, List<?>> TRIALS =
      ImmutableMap.<Option<?>, List<?>>builder()
          .put(Option.KERNEL, UNKNOWN)
          .put(Option.LINEAR, List.of(true, false))
          .put(Option.NU, List.of(1.0, 2.0))
          .put(Option.LAYERS, List.of(1, 2))
          .put(Option.INDUCING, List.of(1, 2))
          .put(Option.SELECTOR, UNKNOWN)
          .put(Option.SCALE, List.of(1, 2))
          .put(Option.FLIP, List.of(true, false))
          .put(Option.CROP, List.of(0, 1))
          .put(Option.ZCA, List.of(true, false))
          .put(Option.STOCHASTIC, List.of(true, false))
          .put(Option.TAYLOR, List.of(true, false))
          .buildOrThrow();

  private IdleOptions() {}

  /** The options without those, of which the listener is warned. */
  static Options dropped(Options options, Function<Options, Lineup> planner, Listener listener) {
    Options kept = options;
    for (Map.Entry<Option<?>, List<?>> trial : TRIALS.entrySet()) {
      Option<?> option = trial.getKey();
      if (options.hasAny(option) && isIdle(option, trial.getValue(), kept, planner)) {
        kept = kept.without(option);
        listener.warning(
            option
                + " has no effect "
                + (options.hasAny(Option.STACK) ? "beside a \"stack\"" : "on this model and data")
                + "; drop it.");
      }
    }
    return kept;
  }

  private static boolean isIdle(
      Option<?> option, List<?> values, Options options, Function<Options, Lineup> planner) {
    Lineup lineup = planner.apply(options);
    List<?> planned = essence(lineup);
    try {
      // A learner without a plan may read any option as it trains.
      return lineup.candidates().stream().allMatch(part -> part.candidate().plan().isPresent())
          && planned.equals(essence(planner.apply(options.without(option))))
          && values.stream()
              .allMatch(
                  value ->
                      planned.equals(
                          essence(
                              planner.apply(
                                  options.with(Options.of(Map.of(option.name(), value)))))));
    } catch (InputException refused) {
      return false;
    }
  }

  private static List<?> essence(Lineup lineup) {
    return lineup.candidates().stream()
        .map(Assignment::candidate)
        .map(
            part ->
                List.of(
                    part.learner(),
                    part.likelihood(),
                    part.plan()
                        .map(
                            plan ->
                                List.of(
                                    plan.input(),
                                    plan.layers(),
                                    plan.stages(),
                                    plan.augmentations()))))
        .toList();
  }
}
