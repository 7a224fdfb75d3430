package dev.dkm.api.spi.learner;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Recipe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A way to fit rows and predict a distribution. The library deals the folds, weighs each learner's
 * candidates on held-out rows, calibrates, checkpoints and saves. Threads share one instance.
 */
public interface Learner {
  /**
   * A member to train on all rows.
   *
   * @param start the weights that it starts from; with none it trains afresh
   */
  record Refit(Candidate candidate, Map<String, Matrix> start) {}

  /**
   * What it would train; nothing if it cannot take these data or this likelihood. The factory is
   * given no settings for this.
   */
  List<Offer> offer(Problem problem);

  /**
   * Trains one member, the same way for the same rows and seed.
   *
   * @return all that {@link #load} needs, by name
   */
  Map<String, Matrix> fit(LearnerContext context, Job job);

  /** A trained member, from what {@link #fit} returned. */
  Predictor load(LearnerContext context, Map<String, Matrix> weights);

  /**
   * One piece of the work that {@link #fit} hands to {@link LearnerContext#fitParts}. It may run in
   * another process, and sees only its arguments.
   */
  default Map<String, Matrix> fitPart(
      LearnerContext context, Map<String, Matrix> start, Rows rows) {
    throw new InputException(
        "The learner '%s' hands out parts; give it a fitPart.", context.candidate().learner().id());
  }

  /** The names that {@code --model} may give its candidates, if they are not its own id. */
  default Optional<Set<String>> models(Factories factories) {
    return Optional.empty();
  }

  /**
   * Refuses a candidate that cannot be trained, before any is.
   *
   * @return the bytes that one member takes in training, which limit how many train at once
   */
  default double check(LearnerContext context) {
    return 0;
  }

  /**
   * Whether its members from the folds are worth keeping side by side. If so, it makes an ensemble
   * when it is alone.
   */
  default boolean keepsFolds() {
    return false;
  }

  /**
   * Whether it holds rows out and calibrates by itself, and gives {@link Predictor#scores}. Where
   * it is the usual model, the library then trains one member of it on all rows.
   */
  default boolean checksItself() {
    return false;
  }

  /**
   * The members that take in all rows once a blend is weighed, given those from the folds. With
   * none, those stay.
   */
  default List<Refit> refit(LearnerContext context, List<Map<String, Matrix>> folds) {
    return List.of(new Refit(context.candidate(), Map.of()));
  }

  /** Further training that a first share of a blend repays. It starts from the weights so far. */
  default Optional<Candidate> further(LearnerContext context, double share) {
    return Optional.empty();
  }

  /**
   * A member's weights after it has seen more rows. If any member has none, the model trains again
   * on the rows that it holds, or refuses.
   *
   * @param all the old rows and the new ones, if the model holds the old
   */
  default Optional<Map<String, Matrix>> update(
      LearnerContext context, Map<String, Matrix> weights, Rows added, Optional<Rows> all) {
    return Optional.empty();
  }

  /** As {@link Recipe#defaults}. */
  default Options defaults(LearnerContext context) {
    return Options.DEFAULTS;
  }

  /** As {@link Recipe#within}. */
  default Options within(LearnerContext context, int steps) {
    return Options.DEFAULTS.with(Option.STEPS, steps);
  }
}
