package dev.dkm.core.internal.train;

import com.google.common.collect.Maps;
import dev.dkm.api.internal.Prefixes;
import dev.dkm.api.math.Matrix;
import dev.dkm.files.format.Container;
import dev.dkm.files.format.MemberFile;
import dev.dkm.network.train.Pace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One member's training, between two steps. Data order and noise follow from the seed and the step,
 * so they need no state.
 *
 * @param finished whether the weights are those that predict
 * @param state whatever else its learner needs in order to go on
 * @param pace the parts of a {@link Pace}, or empty if the steps are the candidate's
 */
record Snapshot(
    long step,
    List<Double> losses,
    boolean finished,
    Map<String, Matrix> weights,
    Map<String, Matrix> state,
    List<Integer> pace,
    Best best) {
  static final Snapshot START = start(Map.of(), List.of());

  /**
   * The finished weights that have scored best on the validation rows; none before the first score.
   */
  record Best(Map<String, Matrix> weights, double score) {
    static final Best NONE = new Best(Map.of(), 0);
  }

  /** Before the first step. */
  static Snapshot start(Map<String, Matrix> weights, List<Integer> pace) {
    return new Snapshot(0, List.of(), false, weights, Map.of(), pace, Best.NONE);
  }

  static Snapshot of(Container<MemberFile> file) {
    MemberFile header = file.header();
    Map<String, Matrix> state =
        new HashMap<>(Maps.filterKeys(file.matrices(), name -> !name.contains("/")));
    state.putAll(Prefixes.strip(MemberFile.STATE, file.matrices()));
    header.numbers().forEach((name, value) -> state.put(name, Matrix.filled(1, 1, value)));
    return new Snapshot(
        header.step(),
        header.losses(),
        header.finished(),
        Prefixes.strip(MemberFile.WEIGHTS, file.matrices()),
        state,
        header.pace(),
        new Best(Prefixes.strip(MemberFile.BEST, file.matrices()), header.bestScore()));
  }

  Container<MemberFile> toFile() {
    Map<String, Matrix> matrices = new HashMap<>(Prefixes.add(MemberFile.STATE, state));
    matrices.putAll(Prefixes.add(MemberFile.WEIGHTS, weights));
    matrices.putAll(Prefixes.add(MemberFile.BEST, best.weights()));
    return new Container<>(
        new MemberFile(step, losses, finished, Map.of(), pace, best.score(), ""), matrices);
  }
}
