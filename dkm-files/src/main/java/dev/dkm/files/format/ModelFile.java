package dev.dkm.files.format;

import java.util.List;
import java.util.Map;

/**
 * A model's header. Member k's matrices are named {@code k/NAME}.
 *
 * @param parts in the order of their members: one, unless the model is a blend
 * @param held the scores on held-out rows; of no rows if there were none
 * @param losses a list for each member
 * @param plugins the jar behind each extension, to name if it is missing
 * @param doubted the numbers of the held-out rows whose labels were least likely
 */
public record ModelFile(
    String model,
    EncoderEntry encoder,
    List<PartEntry> parts,
    List<CalibrationEntry> calibrations,
    ScoresEntry held,
    Map<String, Double> relevance,
    List<List<Double>> losses,
    Map<String, String> plugins,
    Map<String, String> provenance,
    @MayBeAbsent List<GroupsEntry> groups,
    @MayBeAbsent List<Integer> doubted) {
  /**
   * The effects of groups of rows.
   *
   * @param spreads for each target, the variance within groups and that between them; for classes,
   *     the weight of the prior in rows
   * @param effects by a group's number: its rows, and the sum of their errors, for each target; or
   *     its rows and those expected, for each class
   */
  public record GroupsEntry(List<List<Double>> spreads, Map<String, List<Double>> effects) {}

  /**
   * Members of one kind.
   *
   * @param options those that its extensions read
   * @param weights one for each target in a blend; none for a part that stands alone or models the
   *     noise
   * @param noise whether it does the latter, and so comes last
   */
  public record PartEntry(
      CandidateEntry candidate,
      @MayBeAbsent Map<String, Object> options,
      int members,
      List<Double> weights,
      @MayBeAbsent boolean noise) {}

  /** One target's corrections. */
  public record CalibrationEntry(
      double model,
      double noise,
      double slope,
      double tail,
      @MayBeAbsent double varying,
      @MayBeAbsent double usual,
      @MayBeAbsent double pull,
      @MayBeAbsent double limit,
      @MayBeAbsent double widest) {}

  /** Metrics by name. */
  public record ScoresEntry(
      int rows,
      Map<String, Double> metrics,
      @MayBeAbsent Map<String, Map<String, Double>> targets) {}
}
