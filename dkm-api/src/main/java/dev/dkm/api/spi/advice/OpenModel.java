package dev.dkm.api.spi.advice;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.LearnerContext;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** A trained model, with its encoding laid open. Only the library implements it. */
public interface OpenModel {
  /** The model itself. */
  Model model();

  /** What its rows consist of. */
  Schema schema();

  /**
   * Whether each input is a column that means something on its own, so that rows can be made up of
   * columns.
   */
  boolean hasPlainColumns();

  /** Whether it knows how two new rows are related, as {@link Model#predictJoint} needs. */
  boolean pairsNewRows();

  /** Some data, as its members see it. */
  Rows encode(Dataset data);

  /** Predicts rows whose features may have been changed. */
  Predictions predict(Rows rows);

  /** Its members, among which a plugin may find its own learner's. */
  List<Predictor> predictors();

  /** Its training rows, if it holds them. */
  Optional<Table> heldRows();

  /**
   * The inputs of the latest thousand rows that it was given with no target, if it holds its rows.
   */
  Optional<Table> unlabelledRows();

  /**
   * The model that its options, with some changes, give on other rows. Those are spelled as {@link
   * #heldRows} are.
   */
  OpenModel retrained(Table rows, Options changes);

  /** The input columns that gave some features, if each can say. */
  Optional<Table> decode(Matrix features);

  /** As {@link LearnerContext#inParallel}. */
  void inParallel(int count, IntConsumer task);
}
