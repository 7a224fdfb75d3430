package dev.dkm.core.internal.train;

import dev.dkm.core.internal.io.Container;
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
 */
public record Snapshot(
    long step, int setbacks, double firstLoss, List<Double> losses, boolean finished) {
  static final String WEIGHTS = "weights/";
  static final String OPTIMISER = "optimiser";
  static final String PREVIOUS = "previous";
  static final Container<Snapshot> START =
      new Container<>(new Snapshot(0, 0, Double.NaN, List.of(), false), Map.of());
}
