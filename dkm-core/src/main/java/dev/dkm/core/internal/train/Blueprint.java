package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.Extension;
import dev.dkm.core.internal.data.Encoder;
import dev.dkm.core.internal.data.Targets;
import dev.dkm.core.internal.model.TrainedModel;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.plugin.Registry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A recipe's plan with the user's overrides, checked before any training. */
public record Blueprint(
    String model, Plan plan, Architecture architecture, int rows, Map<String, String> plugins) {
  /** Float64 matrices of M by M that training keeps for each layer, optimiser included. */
  private static final int MATRICES_PER_LAYER = 22;

  /** The blueprint for models that each train on about {@code rows} rows. */
  public static Blueprint of(Registry registry, Encoder encoder, int rows, Options options) {
    Targets targets = encoder.targets();
    DataSummary summary =
        new DataSummary(
            rows, encoder.features(), encoder.takesImages(), targets.task(), targets.outputs());
    Recipe recipe = recipe(registry, summary, options);
    Plan plan = recipe.plan(summary, options);
    Spec likelihood =
        options
            .get(Option.LIKELIHOOD)
            .orElse(
                Spec.of(
                    targets.task() == Task.REGRESSION
                        ? "gaussian"
                        : targets.outputs() == 2 && !summary.images() ? "bernoulli" : "softmax"));
    Architecture architecture =
        new Architecture(
            options.get(Option.INPUT).orElse(plan.input()),
            options.get(Option.STACK).orElse(plan.layers()),
            likelihood,
            encoder.features(),
            targets.outputs(),
            plan.exact(),
            plan.outputPenalty(),
            !encoder.noiseColumn().isEmpty(),
            summary.images());
    if (plan.exact() && options.get(Option.INPUT).isPresent()) {
      throw new InputException(
          "An exact model has its own input layer; drop \"input\", or use --model sparse.");
    }
    Map<String, String> plugins = new TreeMap<>();
    Blueprint blueprint = new Blueprint(recipe.model(), plan, architecture, rows, plugins);
    blueprint.checkMemory();
    Consumer<Extension> used =
        extension -> plugins.put(TrainedModel.key(extension), extension.source());
    registry.create(InputLayer.class, architecture.input(), used);
    architecture.layers().forEach(layer -> registry.create(Layer.class, layer, used));
    registry.create(Likelihood.class, likelihood, used);
    for (Stage stage : plan.stages()) {
      if (registry.create(Optimiser.class, stage.optimiser()).needsFixedObjective()
          && stage.batch() < rows) {
        throw new InputException(
            "The optimiser %s needs all rows in every step; add --batch %d, or use adam.",
            stage.optimiser().id(), rows);
      }
    }
    return blueprint;
  }

  public long steps() {
    return plan.stages().stream().mapToLong(Stage::steps).sum();
  }

  /** How many such models the heap can train at once. */
  public int concurrency() {
    return architecture.float32()
        ? 1
        : (int)
            Math.max(
                1, Math.min(1024, Runtime.getRuntime().maxMemory() / bytes(plan.inducingCount())));
  }

  private double bytes(double inducing) {
    // Training an image model keeps about this much for each convolution, most being narrower than
    // the widest.
    double layers =
        architecture.float32()
            ? 2.5 * Math.max(1, convolutions(architecture.layers()))
            : architecture.layers().size() / 2.0 + 0.5;
    return inducing * inducing * Double.BYTES * MATRICES_PER_LAYER * layers;
  }

  private static long convolutions(List<?> layers) {
    return layers.stream()
        .mapToLong(
            layer ->
                layer instanceof Spec spec
                    ? (spec.settings().containsKey("inducing") ? 1 : 0)
                        + spec.settings().values().stream()
                            .mapToLong(
                                value -> value instanceof List<?> nested ? convolutions(nested) : 0)
                            .sum()
                    : 0)
        .sum();
  }

  private void checkMemory() {
    double heap = Runtime.getRuntime().maxMemory();
    if (bytes(plan.inducingCount()) > heap) {
      int fits = (int) Math.sqrt(0.8 * heap / bytes(1));
      throw new InputException(
          "%s needs about %.1f GB and Java has %.1f GB; use %s.",
          plan.exact()
              ? "An exact model on " + rows + " rows"
              : "A model with " + plan.inducingCount() + " inducing points",
          bytes(plan.inducingCount()) / 1e9,
          heap / 1e9,
          plan.exact()
              ? "--model sparse, or --limit " + fits
              : architecture.float32() ? "a smaller --scale" : "--inducing " + fits + " or fewer");
    }
  }

  private static Recipe recipe(Registry registry, DataSummary data, Options options) {
    String model = options.get(Option.MODEL).orElse("auto");
    List<Recipe> recipes =
        options.get(Option.PRESET).map(Set::of).orElse(registry.ids(Recipe.class)).stream()
            .map(id -> registry.create(Recipe.class, Spec.of(id)))
            .toList();
    List<Recipe> named =
        recipes.stream()
            .filter(recipe -> model.equals("auto") || recipe.model().equals(model))
            .toList();
    if (named.isEmpty()) {
      throw new InputException(
          "There is no model '%s'%s; use auto or one of %s.",
          model,
          options.get(Option.PRESET).map(preset -> " with the preset " + preset).orElse(""),
          recipes.stream()
              .map(Recipe::model)
              .distinct()
              .sorted()
              .collect(Collectors.joining(", ")));
    }
    return named.stream()
        .filter(recipe -> recipe.suitability(data, options) > 0)
        .max(Comparator.comparingInt(recipe -> recipe.suitability(data, options)))
        .orElseThrow(
            () ->
                new InputException(
                    "The model '%s' does not take %s; use --model auto, with dkm-conv on the class"
                        + " path for images.",
                    options.get(Option.PRESET).orElse(model), data.images() ? "images" : "tables"));
  }
}
