package dev.dkm.core.internal.train;

import java.util.List;
import java.util.Optional;

/**
 * The models that a run trains.
 *
 * @param blend whether the candidates are blended; otherwise the better one is kept
 * @param noise the model of a blend's noise, if it may have one
 */
record Lineup(List<Blueprint> candidates, boolean blend, Optional<Blueprint> noise) {
  /** A blend may also have one part, for the sake of its final solve and its noise. */
  boolean mixesKinds() {
    return blend && candidates.size() > 1;
  }
}
