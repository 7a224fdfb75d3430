package dev.dkm.api.spi.learner;

import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Scores;
import dev.dkm.api.math.Matrix;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One trained member. Threads share it. Only the first method is needed; the others each let a
 * model do more.
 */
public interface Predictor {

  /**
   * A simple rule that a model should beat.
   *
   * @param name as a sentence has it: {@code the seasonal naive forecast}
   */
  record Baseline(String name, Predictor predictor) {}

  /** Each row's distribution, which must not depend on the other rows. */
  Marginals predict(Rows rows);

  /** A target's latent covariance between rows. Without it, draws treat the rows as independent. */
  default Optional<Matrix> covariance(Rows rows, int target) {
    return Optional.empty();
  }

  /**
   * Joint draws of a target as standard normal values, [rows, draws], if it has a quicker way than
   * through its covariance.
   */
  default Optional<Matrix> draws(Rows rows, int target, int count, long seed) {
    return Optional.empty();
  }

  /** As {@link ModelInfo#validation}, from a learner that {@link Learner#checksItself}. */
  default Optional<Scores> scores() {
    return Optional.empty();
  }

  /** What it is compared with, in place of guessing the mean. */
  default Optional<Baseline> baseline() {
    return Optional.empty();
  }

  /** As {@link ModelInfo#relevance}, if shuffling each column would not show it. */
  default Optional<Map<String, Double>> relevance() {
    return Optional.empty();
  }

  /** Its top kernel between rows. */
  default Optional<Matrix> kernel(Rows rows) {
    return Optional.empty();
  }

  /** As {@link Model#grams}; unless {@code learned}, as {@link Model#deepKernelGrams}. */
  default List<Matrix> grams(Rows rows, boolean learned) {
    return List.of();
  }

  /** The number of those. */
  default int gramCount() {
    return 0;
  }

  /** Features whose inner products are one of those, counted from 0; with none, its top kernel. */
  default Optional<Matrix> embed(Rows rows, int layer) {
    return Optional.empty();
  }

  /** As {@link Model#hyperparameters}. */
  default Map<String, Double> hyperparameters() {
    return Map.of();
  }

  /** As {@link Model#objective}. */
  default Map<String, Double> objective() {
    return Map.of();
  }

  /** Its training rows, if it holds them. The model can then train again with more. */
  default Optional<HeldRows> heldRows() {
    return Optional.empty();
  }

  /** Whether its weights give its training rows away, of which users are told. */
  default boolean holdsRows() {
    return heldRows().isPresent();
  }

  /**
   * Its weights for columns that know more values; none if it could not tell those from others.
   *
   * @param sources for each feature, the old one that it is; for a new one, the complement of one
   *     in its column
   */
  default Optional<Map<String, Matrix>> widened(List<Integer> sources) {
    return Optional.empty();
  }

  /**
   * Whether predicting a row reads all of its training rows, so that the library should ask
   * sparingly.
   */
  default boolean isCostly() {
    return false;
  }
}
