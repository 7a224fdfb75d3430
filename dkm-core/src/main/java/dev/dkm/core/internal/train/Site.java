package dev.dkm.core.internal.train;

import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.preprocess.TrainingData;
import java.util.Map;
import java.util.Optional;

/**
 * Where a run trains. The defaults are those of one machine; a cluster has only a sample at hand.
 */
public interface Site {
  Site HERE = new Site() {};

  /** The data at hand, as the model is to remember it. */
  default TrainingData adopt(TrainingData prepared) {
    return prepared;
  }

  /** The rows that a member trains on, given those at hand. */
  default int rows(int atHand) {
    return atHand;
  }

  /** Rows that were set aside before the run. */
  default Optional<Dataset> heldOut() {
    return Optional.empty();
  }

  /** Whether it trains only the one network that suits a cluster best. */
  default boolean streamsAlone() {
    return false;
  }

  /** A candidate as it is trained here. */
  default Assignment adapt(Assignment candidate) {
    return candidate;
  }

  default Map<String, Matrix> fit(Assignment candidate, Job job) {
    return candidate.learner().fit(candidate, job);
  }
}
