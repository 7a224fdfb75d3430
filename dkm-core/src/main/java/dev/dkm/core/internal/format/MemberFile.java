package dev.dkm.core.internal.format;

import java.util.List;

/** The header of one member's checkpoint. */
public record MemberFile(
    long step,
    int setbacks,
    double firstLoss,
    List<Double> losses,
    boolean finished,
    @MayBeAbsent List<Integer> pace,
    @MayBeAbsent double bestScore,
    @MayBeAbsent String run) {
  /** The same, as a part of the run with this id. */
  public MemberFile in(String id) {
    return new MemberFile(step, setbacks, firstLoss, losses, finished, pace, bestScore, id);
  }

  /**
   * The prefix of the weights that have scored best on the validation rows, if any have been
   * scored.
   */
  public static final String BEST = "best/";

  /** The prefix of the weights among the matrices. */
  public static final String WEIGHTS = "weights/";

  /** The optimiser's state, as one row. */
  public static final String OPTIMISER = "optimiser";

  /** The last point whose loss was sound, as one row. */
  public static final String PREVIOUS = "previous";

  /** A full-rank model's later batches, one in each row, once they have been chosen. */
  public static final String FOCUS = "focus";
}
