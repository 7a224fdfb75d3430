package dev.dkm.files.format;

import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;

/**
 * A model that a learner trains.
 *
 * @param learner its id and settings
 * @param preset the recipe that made its plan
 * @param plan its network, if it has one
 * @param steps those of a learner without a network
 * @param rows how many one member was planned for
 */
public record CandidateEntry(
    String model,
    Spec learner,
    Spec likelihood,
    @MayBeAbsent String preset,
    @MayBeAbsent List<PlanEntry> plan,
    @MayBeAbsent long steps,
    @MayBeAbsent int rows) {
  /** A network. A model's file leaves out how it was trained. */
  public record PlanEntry(
      Spec input,
      List<Spec> layers,
      boolean exact,
      double outputPenalty,
      @MayBeAbsent int inducingCount,
      @MayBeAbsent List<Spec> augmentations,
      @MayBeAbsent List<StageEntry> stages) {}

  /** A run of steps, with the peak rates by group. */
  public record StageEntry(Spec optimiser, int steps, int batch, Map<String, Double> rates) {}
}
