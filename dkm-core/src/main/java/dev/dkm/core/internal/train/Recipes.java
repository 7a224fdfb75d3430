package dev.dkm.core.internal.train;

import com.google.common.collect.Maps;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.internal.Values;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.plugin.Registry;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the recipe for a model. */
final class Recipes {
  private Recipes() {}

  /** A preset's id and settings. */
  static Spec spec(String preset) {
    try {
      return Values.spec(preset);
    } catch (InputException e) {
      throw e.at(Option.PRESET);
    }
  }

  /** The id of the one, of those that the options allow, that suits the data best. */
  static String choose(Registry registry, DataSummary data, Options options) {
    String model = options.get(Option.MODEL).orElse("auto");
    Map<String, Recipe> recipes =
        Maps.toMap(
            options.get(Option.PRESET).map(Set::of).orElse(registry.ids(Recipe.class)),
            id -> registry.create(Recipe.class, spec(id)));
    Map<String, Recipe> named =
        Maps.filterValues(recipes, recipe -> model.equals("auto") || recipe.model().equals(model));
    if (named.isEmpty()) {
      throw new InputException(
          "There is no model '%s'%s; use auto or one of %s.",
          model,
          options.get(Option.PRESET).map(preset -> " with the preset " + preset).orElse(""),
          recipes.values().stream()
              .map(Recipe::model)
              .distinct()
              .sorted()
              .collect(Collectors.joining(", ")));
    }
    return Maps.transformValues(named, recipe -> recipe.suitability(data, options))
        .entrySet()
        .stream()
        .filter(suited -> suited.getValue() > 0)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElseThrow(
            () ->
                new InputException(
                    "The model '%s' does not take %s; use --model auto, with dkm-conv on the class"
                        + " path for images.",
                    options.get(Option.PRESET).orElse(model), data.images() ? "images" : "tables"));
  }
}
