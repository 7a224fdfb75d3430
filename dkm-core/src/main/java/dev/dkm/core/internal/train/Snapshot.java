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
 */
record Snapshot(
    long step,
    int setbacks,
    double firstLoss,
    List<Double> losses,
    boolean finished,
    Map<String, Matrix> weights,
    Map<String, Matrix> state) {
  static final Snapshot START =
      new Snapshot(0, 0, Double.NaN, List.of(), false, Map.of(), Map.of());

  static Snapshot of(Container<MemberFile> file) {
    MemberFile header = file.header();
    return new Snapshot(
        header.step(),
        header.setbacks(),
        header.firstLoss(),
        header.losses(),
        header.finished(),
        Prefixes.strip(MemberFile.WEIGHTS, file.matrices()),
        Maps.filterKeys(file.matrices(), name -> !name.startsWith(MemberFile.WEIGHTS)));
  }

  Container<MemberFile> toFile() {
    Map<String, Matrix> matrices = new HashMap<>(state);
    matrices.putAll(Prefixes.add(MemberFile.WEIGHTS, weights));
    return new Container<>(new MemberFile(step, setbacks, firstLoss, losses, finished), matrices);
  }
}
