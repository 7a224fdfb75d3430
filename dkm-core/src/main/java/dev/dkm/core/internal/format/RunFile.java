package dev.dkm.core.internal.format;

import dev.dkm.api.spi.Spec;
import java.util.List;
import java.util.Map;

/**
 * The header of a checkpoint's run.ckpt, which has no matrices.
 *
 * @param source the data's path, or empty if it came from memory
 * @param encodingRules the edition of the rules by which the data is encoded
 * @param foldRules that by which it is dealt into folds
 * @param blend whether the candidates are blended; otherwise the better one is kept
 * @param noise the model of a blend's noise, if it may have one
 * @param id what its members' files name it by
 */
public record RunFile(
    Map<String, Object> options,
    String source,
    String dataHash,
    int encodingRules,
    int foldRules,
    List<CandidateEntry> candidates,
    boolean finished,
    @MayBeAbsent boolean blend,
    @MayBeAbsent List<CandidateEntry> noise,
    @MayBeAbsent String id) {
  /** One model that the run trains, with the rows for each member. */
  public record CandidateEntry(
      String model,
      @MayBeAbsent String preset,
      PlanEntry plan,
      ArchitectureEntry architecture,
      int rows,
      Map<String, String> plugins) {}

  /** What the recipe planned. */
  public record PlanEntry(
      Spec input,
      List<Spec> layers,
      boolean exact,
      int inducingCount,
      double outputPenalty,
      List<Spec> augmentations,
      List<StageEntry> stages,
      List<String> notes) {}

  /** A run of steps, with the peak rates by group. */
  public record StageEntry(Spec optimiser, int steps, int batch, Map<String, Double> rates) {}
}
