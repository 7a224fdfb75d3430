package dev.dkm.api.spi;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A run of optimiser steps, whose rates follow {@link Optimiser#schedule}.
 *
 * @param batch examples in each step. With all of them and a conjugate likelihood, the objective is
 *     the collapsed bound
 * @param rates peak learning rates; a group that is absent stays fixed
 */
public record Stage(Spec optimiser, int steps, int batch, Map<RateGroup, Double> rates) {
  /** Copies the rates. */
  public Stage {
    rates = Map.copyOf(rates);
  }

  /** A stage with one rate for every group, in which the user's options override these defaults. */
  public static Stage of(
      Options options, int rows, Spec optimiser, int steps, int batch, double rate) {
    int size = Math.min(rows, options.get(Option.BATCH).orElse(batch));
    Optional<Integer> byEpochs =
        options.get(Option.EPOCHS).map(epochs -> (int) Math.ceil(epochs * rows / size));
    Map<RateGroup, Double> rates = new EnumMap<>(RateGroup.class);
    for (RateGroup group : RateGroup.values()) {
      rates.put(group, options.get(Option.RATE).orElse(rate));
    }
    return new Stage(
        options.get(Option.OPTIMISER).orElse(optimiser),
        options.get(Option.STEPS).or(() -> byEpochs).orElse(steps),
        size,
        rates);
  }

  /** This stage with one group's rate multiplied; 0 fixes the group. */
  public Stage scale(RateGroup group, double factor) {
    Map<RateGroup, Double> scaled = new HashMap<>(rates);
    scaled.computeIfPresent(group, (key, rate) -> factor == 0 ? null : rate * factor);
    return new Stage(optimiser, steps, batch, scaled);
  }

  /** This stage in another number of steps. */
  public Stage withSteps(int count) {
    return new Stage(optimiser, count, batch, rates);
  }
}
