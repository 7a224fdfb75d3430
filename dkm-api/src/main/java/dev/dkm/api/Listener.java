package dev.dkm.api;

import java.util.concurrent.CancellationException;

/** Hears how work is going. Calls may come from any thread, but never two at once. */
public interface Listener {
  /** Ignores everything. */
  Listener SILENT = new Listener() {};

  /**
   * The state of training after a step.
   *
   * @param step steps done, over all of an ensemble's members
   * @param loss the negative objective per training row
   */
  record Progress(long step, long totalSteps, double loss) {}

  /** A step has ended. */
  default void progress(Progress progress) {}

  /** A choice was made for the user, or the input was adjusted. */
  default void note(String message) {}

  /** Something may make the result less trustworthy. */
  default void warning(String message) {}

  /**
   * Asked after each step. If true, training checkpoints where it can and throws {@link
   * CancellationException}.
   */
  default boolean shouldStop() {
    return false;
  }
}
