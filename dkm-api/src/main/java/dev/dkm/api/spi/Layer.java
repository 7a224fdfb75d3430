package dev.dkm.api.spi;

import dev.dkm.api.math.Blocks;

/** A map from Gram blocks to Gram blocks. It is written once, and has no backward pass. */
@FunctionalInterface
public interface Layer {
  /** Builds the layer's formula. This runs a few times for each model, never for each step. */
  Blocks apply(Blocks input, LayerContext context);

  /**
   * Whether it reads {@link LayerContext#graph}. Every batch is then a whole graph, in the order of
   * its nodes.
   */
  default boolean mixesRows() {
    return false;
  }
}
