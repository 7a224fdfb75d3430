package dev.dkm.core.internal.train;

import dev.dkm.core.internal.model.Assignment;
import java.util.List;
import java.util.Optional;

/**
 * The models that a run trains.
 *
 * @param blend whether held-out rows weigh them and they then take in all rows. A blend may have
 *     one part, for the sake of that and of its noise
 * @param noise the model of a blend's noise, if it may have one
 */
record Lineup(List<Assignment> candidates, boolean blend, Optional<Assignment> noise) {
  boolean mixesKinds() {
    return blend && candidates.size() > 1;
  }

  /** Refuses it if any candidate cannot be trained. */
  Lineup checked() {
    candidates.forEach(Assignment::check);
    return this;
  }
}
