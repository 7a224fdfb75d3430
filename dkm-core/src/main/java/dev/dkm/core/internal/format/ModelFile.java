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
    Map<String, String> provenance) {
  /** One target's corrections. */
  public record CalibrationEntry(double model, double noise, double slope, double tail) {}

  /** Metrics by name. */
  public record ScoresEntry(int rows, Map<String, Double> metrics) {}
}
