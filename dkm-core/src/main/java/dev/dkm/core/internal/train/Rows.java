package dev.dkm.core.internal.train;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.network.Architecture;
import java.util.Map;
import java.util.Set;

/** The rows that one model trains on, wherever they lie. */
public interface Rows {
  int count();

  /** Up to so many rows for initialising: a fixed random choice, or all of them in order. */
  Feed sample(int most);

  /** Streams a step's batch, which must follow from the step's number alone. */
  Program.Streamer batch(Job job, long step, long noiseKey);

  /** Streams the rows over which frozen state is summed. */
  Program.Streamer all(Job job);

  /**
   * What is being computed, in enough detail to build the same program elsewhere.
   *
   * @param batch rows in a step, or 0 when freezing
   */
  record Job(
      Architecture architecture,
      Map<String, Matrix> weights,
      int rows,
      int batch,
      Set<RateGroup> learning,
      boolean learnsGrams) {}
}
