package dev.dkm.core.internal.train;

import com.google.common.collect.Maps;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.format.Container;
import dev.dkm.core.internal.format.MemberFile;
import dev.dkm.core.internal.format.Prefixes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One model's training, between two steps. Data order and noise follow from the seed and the step,
 * so they need no state.
 *
 * @param step steps done, over all stages
 * @param setbacks how often training has backed off
 * @param firstLoss the yardstick for divergence
 * @param finished whether the frozen state is in the weights
 * @param state the optimiser's state and the previous point, by their names in {@link MemberFile}
 * @param pace the parts of a {@link Pace}, or empty if the steps are the plan's
 */
record Snapshot(
    long step,
    int setbacks,
    double firstLoss,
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
    return new Snapshot(0, 0, Double.NaN, List.of(), false, weights, Map.of(), pace, Best.NONE);
  }

  static Snapshot of(Container<MemberFile> file) {
    MemberFile header = file.header();
    return new Snapshot(
        header.step(),
        header.setbacks(),
        header.firstLoss(),
        header.losses(),
        header.finished(),
        Prefixes.strip(MemberFile.WEIGHTS, file.matrices()),
        Maps.filterKeys(file.matrices(), name -> !name.contains("/")),
        header.pace(),
        new Best(Prefixes.strip(MemberFile.BEST, file.matrices()), header.bestScore()));
  }

  Container<MemberFile> toFile() {
    Map<String, Matrix> matrices = new HashMap<>(state);
    matrices.putAll(Prefixes.add(MemberFile.WEIGHTS, weights));
    matrices.putAll(Prefixes.add(MemberFile.BEST, best.weights()));
    return new Container<>(
        new MemberFile(step, setbacks, firstLoss, losses, finished, pace, best.score(), ""),
        matrices);
  }
}
