package dev.dkm.core.internal.train;

import com.google.common.collect.ImmutableMap;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Finds the options that were given and change nothing, by planning the run without each and with
 * other values.
 */
final class IdleOptions {
  private static final Spec UNKNOWN = Spec.of("no-such-id");

  /** Those that only steer the plan, with two values each. */
  private static final Map<Option<?>, List<?>> TRIALS =
      ImmutableMap.<Option<?>, List<?>>builder()
          .put(Option.KERNEL, List.of(UNKNOWN, Spec.of("linear")))
          .put(Option.LINEAR, List.of(true, false))
          .put(Option.NU, List.of(1.0, 2.0))
          .put(Option.LAYERS, List.of(1, 2))
          .put(Option.INDUCING, List.of(1, 2))
          .put(Option.SELECTOR, List.of(UNKNOWN, Spec.of("random")))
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
      if (options.get(option).isPresent() && isIdle(option, trial.getValue(), kept, planner)) {
        kept = kept.without(option);
        listener.warning(
            option
                + " has no effect "
                + (options.get(Option.STACK).isPresent()
                    ? "beside a \"stack\""
                    : "on this model and data")
                + "; drop it.");
      }
    }
    return kept;
  }

  private static boolean isIdle(
      Option<?> option, List<?> values, Options options, Function<Options, Lineup> planner) {
    List<?> planned = essence(planner.apply(options));
    try {
      return planned.equals(essence(planner.apply(options.without(option))))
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
        .map(
            part -> List.of(part.architecture(), part.plan().stages(), part.plan().augmentations()))
        .toList();
  }
}
