package dev.dkm.api.spi.learner;

import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import java.util.List;
import java.util.Optional;

/**
 * A model that a learner would train. Checkpoints and model files keep it, so it must say all that
 * a later change of defaults could alter.
 *
 * @param model its name for {@code --model}, and among a blend's parts
 * @param learner the learner's id, and the settings that its factory gets for training and loading
 * @param likelihood its own, if that is not the problem's
 * @param preset the recipe that made its plan, or empty
 * @param plan its network, if it has one
 * @param steps how often training calls {@link Job#stepped}; a plan has its own number
 */
public record Candidate(
    String model,
    Spec learner,
    Optional<Spec> likelihood,
    String preset,
    Optional<Plan> plan,
    long steps) {
  /** Counts a plan's steps. */
  public Candidate {
    steps = plan.map(own -> own.stages().stream().mapToLong(Stage::steps).sum()).orElse(steps);
  }

  /** One that has its learner's name, no network and no steps. */
  public static Candidate of(Spec learner) {
    return new Candidate(learner.id(), learner, Optional.empty(), "", Optional.empty(), 0);
  }

  /** This candidate for another learner to train. */
  public Candidate withLearner(Spec other) {
    return new Candidate(model, other, likelihood, preset, plan, steps);
  }

  /** This candidate under a likelihood of its own. */
  public Candidate withLikelihood(Spec own) {
    return new Candidate(model, learner, Optional.of(own), preset, plan, steps);
  }

  /** This candidate with a network. */
  public Candidate withPlan(Plan own) {
    return new Candidate(model, learner, likelihood, preset, Optional.of(own), steps);
  }

  /** This candidate's network on another schedule. */
  public Candidate withStages(List<Stage> stages) {
    return withPlan(plan.orElseThrow().withStages(stages));
  }

  /** This candidate, which has no network, in so many steps. */
  public Candidate withSteps(int count) {
    return new Candidate(model, learner, likelihood, preset, plan, count);
  }
}
