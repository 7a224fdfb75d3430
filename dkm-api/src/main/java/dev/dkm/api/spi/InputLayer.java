package dev.dkm.api.spi;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;

/** The first layer, which turns features into Gram blocks. */
@FunctionalInterface
public interface InputLayer {
  /**
   * Builds the layer's formula.
   *
   * @param features a table's standardised columns, or an image's pixels between 0 and 1
   */
  Blocks apply(Expr features, LayerContext context);

  /** As {@link Layer#mixesRows}. */
  default boolean mixesRows() {
    return false;
  }
}
