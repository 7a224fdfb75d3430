package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.plugin.Registry;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the recipe for a model. */
final class Recipes {
  private Recipes() {}

  /** Of those that the options allow, the one that suits the data best. */
  static Recipe choose(Registry registry, DataSummary data, Options options) {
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
