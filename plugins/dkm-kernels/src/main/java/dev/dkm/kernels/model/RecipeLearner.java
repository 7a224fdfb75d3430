package dev.dkm.kernels.model;

import com.google.common.collect.Maps;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.DataSummary;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.learner.Candidate;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.api.spi.learner.Offer;
import dev.dkm.api.spi.learner.Problem;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Offers the plan of the recipe that suits best, of those that the options allow, with the user's
 * own layers in it.
 */
final class RecipeLearner implements NetworkLearner {
  @Override
  public List<Offer> offer(Problem problem) {
    if (problem.purpose() == Problem.Purpose.NOISE && !problem.options().hasAny(Option.PRESET)) {
      return List.of();
    }
    DataSummary data = problem.summary();
    Optional<Spec> written =
        WrittenKernels.in(problem.options())
            .filter(kernel -> !problem.options().hasAny(Option.INPUT));
    Options options = written.isPresent() ? WrittenPlans.options(problem) : problem.options();
    Options sized = written.isPresent() ? WrittenPlans.sized(data, options) : options;
    Map<String, Recipe> recipes = allowed(problem, options);
    return recipes.keySet().stream()
        .map(preset -> Map.entry(preset, recipe(recipes, preset).suitability(data, sized)))
        .filter(suited -> suited.getValue() > 0)
        .max(Map.Entry.comparingByValue())
        .map(
            best -> {
              Recipe recipe = recipe(recipes, best.getKey());
              Plan plan =
                  written
                      .map(kernel -> WrittenPlans.plan(recipe, problem, kernel, options))
                      .orElseGet(() -> recipe.plan(data, options));
              return Offer.of(
                  new Candidate(
                      recipe.model(),
                      Spec.of(RECIPES),
                      Optional.empty(),
                      best.getKey(),
                      Optional.of(overridden(plan, options)),
                      0),
                  best.getValue());
            })
        .stream()
        .toList();
  }

  @Override
  public Optional<Set<String>> models(Factories factories) {
    return Optional.of(
        factories.ids(Recipe.class).stream()
            .map(id -> factories.create(Recipe.class, Spec.of(id)).model())
            .collect(Collectors.toSet()));
  }

  private static Recipe recipe(Map<String, Recipe> recipes, String preset) {
    return Objects.requireNonNull(recipes.get(preset));
  }

  private static Plan overridden(Plan plan, Options options) {
    if (plan.exact() && options.hasAny(Option.INPUT)) {
      throw new InputException(
          "An exact model has its own input layer; drop \"input\", or use --model sparse.");
    }
    return plan.withLayers(
        options.get(Option.INPUT).orElse(plan.input()),
        options.get(Option.STACK).orElse(plan.layers()));
  }

  /** By their ids, with any settings. */
  private static Map<String, Recipe> allowed(Factories factories, Options options) {
    Optional<String> model = options.get(Option.MODEL).filter(name -> !name.equals("auto"));
    Map<String, Recipe> all =
        Maps.toMap(
            options.get(Option.PRESET).map(Set::of).orElse(factories.ids(Recipe.class)),
            id -> factories.create(Recipe.class, spec(id)));
    Map<String, Recipe> named =
        Maps.filterValues(all, recipe -> model.map(recipe.model()::equals).orElse(true));
    if (named.isEmpty() && options.hasAny(Option.PRESET)) {
      throw new InputException(
          "There is no model '%s' with the preset %s; use auto or one of %s.",
          model.orElseThrow(),
          all.keySet().iterator().next(),
          all.values().iterator().next().model());
    }
    return named;
  }

  private static Spec spec(String preset) {
    try {
      return Spec.parse(preset);
    } catch (InputException e) {
      throw e.at(Option.PRESET);
    }
  }
}
