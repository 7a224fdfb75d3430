package dev.dkm.files.format;

import java.util.List;
import java.util.Map;

/**
 * The header of one member's checkpoint.
 *
 * @param numbers more of the learner's state, which is otherwise among the matrices
 */
public record MemberFile(
    long step,
    List<Double> losses,
    boolean finished,
    @MayBeAbsent Map<String, Double> numbers,
    @MayBeAbsent List<Integer> pace,
    @MayBeAbsent double bestScore,
    @MayBeAbsent String run) {
  /** The prefix of the weights among the matrices. */
  public static final String WEIGHTS = "weights/";

  /** That of the weights that have scored best on the validation rows, if any have been scored. */
  public static final String BEST = "best/";

  /** That of the learner's state. A name with no prefix is state too. */
  public static final String STATE = "state/";

  /** The same, as a part of the run with this id. */
  public MemberFile in(String id) {
    return new MemberFile(step, losses, finished, numbers, pace, bestScore, id);
  }
}
