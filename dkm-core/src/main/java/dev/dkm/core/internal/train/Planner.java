package dev.dkm.core.internal.train;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Recipe;
import dev.dkm.core.internal.output.SolvedOutput;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns options into blueprints, for one encoding of the data and any model that the run starts
 * from.
 */
record Planner(Registry registry, Encoder encoder, Optional<StartingModel> init) {
  static final String AUTO = "auto";

  /** The recipes of a blend's parts. */
  private static final String DEEP = "warped";

  private static final String SHALLOW = "warped-gp";
  private static final String FULL_RANK = "full-rank";

  /**
   * So few rows cannot teach a Gram matrix much, and are best served by a smooth GP with a prior on
   * its length scales.
   */
  private static final int TINY = 75;

  private static final String SMOOTH = "matern52[*](lengthScale=~1,variance=~2)";

  /** One fewer than an ensemble's, since a blend is solved for on all rows in the end. */
  private static final int BLEND_FOLDS = 4;

  /** The noise is a smooth function, and few rows say much about it. */
  private static final Options NOISE_MODEL =
      Options.DEFAULTS
          .with(Option.PRESET, SHALLOW)
          .with(Option.INDUCING, 16)
          .with(Option.STEPS, 60);

  /** For models that each train on about so many rows. */
  Blueprint blueprint(int rows, Options options) {
    return Blueprint.of(registry, encoder, rows, designed(options));
  }

  /** The options, over those that their recipe prefers. */
  Options withDefaults(int rows, Options options) {
    Options plain = options.without(Option.NOISE);
    Options chosen =
        recipe(rows, plain).defaults(summary(rows, plain), designed(plain)).with(options);
    boolean folded =
        rows >= RunData.FEWEST_ROWS_FOR_FOLDS
            && areOpen(chosen, Option.FOLDS, Option.VALIDATION, Option.CALIBRATION);
    return folded && mayBlend(rows, chosen) ? chosen.with(Option.FOLDS, BLEND_FOLDS) : chosen;
  }

  /** The options that fill the time for so many steps of the present plan. */
  Options within(int steps, int rows, Options options) {
    return recipe(rows, options).within(steps, summary(rows, options), designed(options));
  }

  /**
   * The usual candidates. A time series that has been given no kernel gets one, alone or beside
   * them; and its candidates are always a blend, since that ends by training on the latest rows
   * too.
   */
  Lineup lineup(RunData data, Options options) {
    if (options.get(Option.TIME_COLUMN).isEmpty()) {
      return usual(data, options);
    }
    boolean judged = data.heldOut(0).length > 0 && areOpen(options, Option.PACE);
    boolean found = findsKernel(options);
    Options series =
        found
            ? options.with(Options.of(Map.of(Option.KERNEL.name(), data.seriesKernel().get())))
            : options;
    List<Blueprint> candidates = new ArrayList<>(usual(data, series).candidates());
    if (found && judged && isAuto(options) && encoder.inputs().size() > 1) {
      candidates.addAll(usual(data, options).candidates());
    }
    return new Lineup(candidates, judged, Optional.empty());
  }

  /** Whether a time series is left to find its own kernel. */
  boolean findsKernel(Options options) {
    return options.get(Option.TIME_COLUMN).isPresent()
        && areOpen(
            options,
            Option.KERNEL,
            Option.PRECOMPUTED,
            Option.PRESET,
            Option.STACK,
            Option.INPUT,
            Option.INIT)
        && Set.of(AUTO, "gp", "deep-kernel", "exact", "sparse")
            .contains(options.get(Option.MODEL).orElse(AUTO));
  }

  /**
   * The chosen model alone, unless {@code auto} has rows of a table to judge by. Then it is a
   * blend; or, if the user has set the kernel or the inducing points, the DKM and the plain GP.
   */
  private Lineup usual(RunData data, Options options) {
    int rows = data.trainingRows();
    if (isAuto(options) && ColumnPlans.kernel(registry, options).isPresent()) {
      // A kernel on columns is used as written.
      return new Lineup(
          List.of(blueprint(rows, options.with(Option.MODEL, "gp"))), false, Optional.empty());
    }
    if (data.heldOut(0).length > 0 && mayBlend(rows, options)) {
      Options plain = options.without(Option.NOISE);
      // A blend's noise has a model of its own, and not a second latent function.
      Options parts = summary(rows, plain).conjugate() ? plain : options;
      if (recipeId(rows, plain).equals(FULL_RANK)) {
        return blend(List.of(blueprint(rows, parts)), options);
      }
      Blueprint deep = blueprint(rows, parts.with(Option.PRESET, DEEP));
      if (rows <= TINY && likelihood(deep).isConjugate() && encoder.features().size() < rows) {
        Options own =
            parts
                .with(Option.MODEL, "gp")
                .with(Option.KERNEL, Values.spec(SMOOTH))
                .without(Option.OPTIMISER);
        return blend(
            List.of(
                blueprint(rows, Options.DEFAULTS.with(Option.STEPS, 30).with(own)),
                shallow(deep, parts)),
            options);
      }
      return blend(List.of(deep, shallow(deep, parts)), options);
    }
    Blueprint chosen = blueprint(rows, options);
    return new Lineup(
        !isAuto(options) || data.members() == 1 || chosen.model().equals("gp")
            ? List.of(chosen)
            : List.of(
                chosen,
                blueprint(
                    rows,
                    options
                        .with(Option.MODEL, "gp")
                        .with(Option.INDUCING, chosen.plan().inducingCount()))),
        false,
        Optional.empty());
  }

  boolean isAuto(Options options) {
    return options.get(Option.MODEL).orElse(AUTO).equals(AUTO)
        && !encoder.takesImages()
        && areOpen(
            options,
            Option.PRESET,
            Option.STACK,
            Option.INPUT,
            Option.NU,
            Option.LAYERS,
            Option.INIT);
  }

  private boolean mayBlend(int rows, Options options) {
    String recipe = recipeId(rows, options.without(Option.NOISE));
    return areOpen(options, Option.PACE)
        && (recipe.equals(FULL_RANK)
            || (isAuto(options)
                && recipe.equals("sparse")
                && areOpen(options, Option.KERNEL, Option.INDUCING, Option.PRECOMPUTED)));
  }

  /**
   * What a DKM is blended with: the full-rank model, or a GP if that does not take the likelihood.
   */
  private Blueprint shallow(Blueprint deep, Options options) {
    if (!SolvedOutput.takes(deep.architecture().likelihood(), likelihood(deep))) {
      return blueprint(deep.rows(), options.with(Option.PRESET, SHALLOW));
    }
    // The user's schedule is meant for the DKM, and may only shorten this part's.
    Options own = options.with(Option.PRESET, FULL_RANK);
    for (Option<?> option :
        List.of(Option.STEPS, Option.EPOCHS, Option.BATCH, Option.RATE, Option.OPTIMISER)) {
      own = own.without(option);
    }
    return blueprint(
        deep.rows(),
        own.with(Option.STEPS, (int) Math.min(deep.steps(), blueprint(deep.rows(), own).steps())));
  }

  private Lineup blend(List<Blueprint> parts, Options options) {
    boolean noise =
        likelihood(parts.get(0)).isConjugate()
            && registry.ids(Recipe.class).contains(SHALLOW)
            && options.get(Option.NOISE).filter("constant"::equals).isEmpty();
    return new Lineup(
        parts,
        true,
        noise
            ? Optional.of(
                blueprint(Math.min(parts.get(0).rows(), NoiseExamples.MOST_ROWS), NOISE_MODEL))
            : Optional.empty());
  }

  private Likelihood likelihood(Blueprint blueprint) {
    return registry.create(Likelihood.class, blueprint.architecture().likelihood());
  }

  private static boolean areOpen(Options options, Option<?>... open) {
    return Stream.of(open).allMatch(option -> options.get(option).isEmpty());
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
    return registry.create(Recipe.class, Recipes.spec(recipeId(rows, options)));
  }

  private String recipeId(int rows, Options options) {
    return Recipes.choose(registry, summary(rows, options), designed(options));
  }
}
