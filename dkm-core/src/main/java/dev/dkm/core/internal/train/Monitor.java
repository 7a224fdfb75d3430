package dev.dkm.core.internal.train;

import dev.dkm.api.math.Matrix;
import dev.dkm.network.train.Pace;
import java.util.Map;
import java.util.function.Supplier;

/** Where a training reports to, and what steers it. */
interface Monitor {
  /** Called after every step, with the steps now planned and the means to take a snapshot. */
  void stepped(long step, long steps, double loss, Supplier<Snapshot> snapshot);

  /** The pace from this step on, for a training that has one. */
  default Pace revise(Pace pace, long step) {
    return pace;
  }

  /** How often to score the model, at even intervals of which the last ends the training. */
  default int checks() {
    return 0;
  }

  /** The score of finished weights; higher is better. */
  default double score(long step, Map<String, Matrix> weights) {
    return 0;
  }
}
