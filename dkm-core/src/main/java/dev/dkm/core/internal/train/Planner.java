package dev.dkm.core.internal.train;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns options into blueprints, for one encoding of the data and any model that the run starts
 * from.
 */
record Planner(Registry registry, Encoder encoder, Optional<StartingModel> init) {
  /** For models that each train on about so many rows. */
  Blueprint blueprint(int rows, Options options) {
    return Blueprint.of(registry, encoder, rows, designed(options));
  }

  /** The options, over those that their recipe prefers. */
  Options withDefaults(int rows, Options options) {
    return recipe(rows, options).defaults(summary(rows, options), designed(options)).with(options);
  }

  /** The options that fill the time for so many steps of the present plan. */
  Options within(int steps, int rows, Options options) {
    return recipe(rows, options).within(steps, summary(rows, options), designed(options));
  }

  /** The chosen model and, where {@code auto} has folds to judge by, the plain GP. */
  List<Blueprint> candidates(int rows, int members, Options options) {
    Blueprint chosen = blueprint(rows, options);
    boolean auto =
        options.get(Option.MODEL).orElse("auto").equals("auto")
            && Stream.of(
                    Option.PRESET,
                    Option.STACK,
                    Option.INPUT,
                    Option.NU,
                    Option.LAYERS,
                    Option.INIT)
                .allMatch(option -> options.get(option).isEmpty());
    return !auto || members == 1 || encoder.takesImages() || chosen.model().equals("gp")
        ? List.of(chosen)
        : List.of(
            chosen,
            blueprint(
                rows,
                options
                    .with(Option.MODEL, "gp")
                    .with(Option.INDUCING, chosen.plan().inducingCount())));
  }

  /** A member before its first step. */
  Snapshot start(Blueprint blueprint, int member, List<Integer> pace) {
    return Snapshot.start(
        init.map(
                model ->
                    model.weights(member, model.keepsOutput(encoder, blueprint.architecture())))
            .orElse(Map.of()),
        pace);
  }

  private Options designed(Options options) {
    return init.map(
            model ->
                Options.of(model.layerOptions(), registry.options()).with(model.design(options)))
        .orElse(options);
  }

  private DataSummary summary(int rows, Options options) {
    return Blueprint.summary(registry, encoder, rows, options);
  }

  private Recipe recipe(int rows, Options options) {
    return registry.create(
        Recipe.class, Spec.of(Recipes.choose(registry, summary(rows, options), designed(options))));
  }
}
