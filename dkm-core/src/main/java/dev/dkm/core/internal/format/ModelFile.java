package dev.dkm.core.internal.format;

import java.util.List;
import java.util.Map;

/**
 * A model's header. Member k's matrices are named {@code k/LAYER/PARAMETER}.
 *
 * @param preset the id of the recipe that planned it
 * @param held the scores on held-out rows; of no rows if there were none
 * @param losses a list for each member
 * @param plugins the jar behind each extension, to name if it is missing
 * @param blend its parts, in the order of their members; none unless the model is a blend
 */
public record ModelFile(
    String model,
    @MayBeAbsent String preset,
    ArchitectureEntry architecture,
    EncoderEntry encoder,
    List<CalibrationEntry> calibrations,
    ScoresEntry held,
    Map<String, Double> relevance,
    List<List<Double>> losses,
    Map<String, String> plugins,
    Map<String, String> provenance,
    @MayBeAbsent List<PartEntry> blend) {

  /**
   * Members of one kind.
   *
   * @param weights one for each target; none for the part that models the noise, which comes last
   */
  public record PartEntry(
      String model, ArchitectureEntry architecture, int members, List<Double> weights) {}

  /** One target's corrections. */
  public record CalibrationEntry(
      double model, double noise, double slope, double tail, @MayBeAbsent double varying) {}

  /** Metrics by name. */
  public record ScoresEntry(int rows, Map<String, Double> metrics) {}
}
