package dev.dkm.api.spi;

import dev.dkm.api.Option;
import dev.dkm.api.Options;

/** Turns a summary of the data and the user's options into a model and its schedule. */
public interface Recipe {
  /** The value of {@link Option#MODEL} that this recipe serves. */
  String model();

  /** How well it suits: the highest wins, and 0 or less means that it cannot take this data. */
  int suitability(DataSummary data, Options options);

  /** The plan, with the user's options applied. */
  Plan plan(DataSummary data, Options options);

  /**
   * Values that it prefers for options which the library acts on, such as {@link
   * Option#CALIBRATION}. The user's override them.
   */
  default Options defaults(DataSummary data, Options options) {
    return Options.DEFAULTS;
  }

  /**
   * The options that fill a {@link Option#TIME_LIMIT}: {@link Option#STEPS}, and any that size the
   * model.
   *
   * @param steps how many there is time for, of the plan that {@code options} give
   */
  default Options within(int steps, DataSummary data, Options options) {
    return Options.DEFAULTS.with(Option.STEPS, steps);
  }
}
