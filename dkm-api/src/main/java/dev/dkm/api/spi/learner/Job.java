package dev.dkm.api.spi.learner;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * The training of one member: its rows, its budget of steps and its checkpoints. Only the library
 * implements it, for one thread.
 */
public interface Job {
  /**
   * A training between two steps.
   *
   * @param state whatever else it needs in order to go on
   */
  record Checkpoint(Map<String, Matrix> weights, Map<String, Matrix> state) {}

  /** What it trains on. */
  Rows rows();

  /** The only source of randomness that keeps training repeatable. */
  long seed();

  /**
   * Where it starts: at the last checkpoint, with the weights of a {@link Learner.Refit}, or with
   * nothing.
   */
  Checkpoint start();

  /** The steps done, those before a checkpoint included. */
  long step();

  /** The steps in all. Under a time limit they change as training goes, so ask after each. */
  long steps();

  /** Whether a time limit or a pace sets the steps, in place of the candidate. */
  boolean isPaced();

  /** How far through the schedule the middle of a step is, from 0 to 1. */
  double done(long step);

  /**
   * Trains a whole model on a table of the learner's own making, as a user would. The result is one
   * of the member's weights, which {@link LearnerContext#open} takes.
   */
  Matrix trainInner(Table table, Options options);

  /** Takes notes and warnings. */
  Listener listener();

  /**
   * Ends a step. It throws {@link CancellationException} if the user has stopped the run.
   *
   * @param loss the negative objective for a row
   * @param now is called when a checkpoint is due
   * @param finished gives what {@link Learner#fit} would return now, when validation rows are to be
   *     scored
   */
  void stepped(double loss, Supplier<Checkpoint> now, Supplier<Map<String, Matrix>> finished);
}
