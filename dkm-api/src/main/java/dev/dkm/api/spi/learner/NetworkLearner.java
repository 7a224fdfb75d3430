package dev.dkm.api.spi.learner;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Recipe;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A learner whose candidates have a {@link Plan}, and which leaves all but the offer to the
 * library. Its models make ensembles, train on clusters and can be started from.
 */
public interface NetworkLearner extends Learner {
  /** The learner that offers the plan of whichever {@link Recipe} suits the options best. */
  String RECIPES = "recipe";

  /** What that learner offers. */
  static Optional<Offer> byRecipe(Problem problem) {
    return problem.create(Learner.class, Spec.of(RECIPES)).offer(problem).stream().findFirst();
  }

  @Override
  default Map<String, Matrix> fit(LearnerContext context, Job job) {
    return context.network().train(job);
  }

  @Override
  default Predictor load(LearnerContext context, Map<String, Matrix> weights) {
    return context.network().predictor(weights);
  }

  @Override
  default Optional<Set<String>> models(Factories factories) {
    return Optional.of(Set.of());
  }

  @Override
  default double check(LearnerContext context) {
    return context.network().check();
  }

  @Override
  default boolean keepsFolds() {
    return true;
  }

  /** Each member takes in all rows by a closed form or, for classes, a few more steps. */
  @Override
  default List<Refit> refit(LearnerContext context, List<Map<String, Matrix>> folds) {
    Candidate candidate = context.candidate();
    Plan plan = candidate.plan().orElseThrow();
    // A forecast needs the latest rows most, and an exact model's weights are tied to its rows.
    if (plan.exact() || context.options().get(Option.TIME_COLUMN).isPresent()) {
      return Learner.super.refit(context, folds);
    }
    boolean solved = context.summary().conjugate();
    // A sharp likelihood, such as that of large counts, would need a whole schedule to settle
    // again.
    if (!solved
        && (context.schema().task() == Task.REGRESSION
            || context.options().get(Option.TIME_LIMIT).isPresent())) {
      return List.of();
    }
    Candidate last =
        candidate.withStages(solved ? List.of() : List.of(polishing(plan.stages().get(0))));
    return folds.stream().map(start -> new Refit(last, start)).toList();
  }

  /**
   * One without a closed form stays as it is, beside a part that holds the rows and takes in the
   * new ones.
   */
  @Override
  default Optional<Map<String, Matrix>> update(
      LearnerContext context, Map<String, Matrix> weights, Rows added, Optional<Rows> all) {
    return context.candidate().plan().orElseThrow().exact()
        ? Optional.empty()
        : context.network().conditioned(weights, added).or(() -> all.map(rows -> weights));
  }

  @Override
  default Options defaults(LearnerContext context) {
    return recipe(context)
        .map(recipe -> recipe.defaults(context.summary(), context.options()))
        .orElse(Options.DEFAULTS);
  }

  @Override
  default Options within(LearnerContext context, int steps) {
    return recipe(context)
        .map(recipe -> recipe.within(steps, context.summary(), context.options()))
        .orElseGet(() -> Learner.super.within(context, steps));
  }

  private static Optional<Recipe> recipe(LearnerContext context) {
    return Optional.of(context.candidate().preset())
        .filter(preset -> !preset.isEmpty())
        .map(preset -> context.create(Recipe.class, Spec.parse(preset)));
  }

  /** Enough steps to take in the rows that a member was held out from. */
  private static Stage polishing(Stage stage) {
    Map<RateGroup, Double> rates = new EnumMap<>(RateGroup.class);
    stage.rates().forEach((group, rate) -> rates.put(group, rate / 3));
    return new Stage(stage.optimiser(), Math.min(500, 1 + stage.steps() / 4), stage.batch(), rates);
  }
}
