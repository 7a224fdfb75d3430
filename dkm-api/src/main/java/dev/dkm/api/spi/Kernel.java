package dev.dkm.api.spi;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;

/**
 * A positive semidefinite function of three Gram entries. The library derives all blocks, gradients
 * and vector code from the one formula, and adds a learned variance and bias.
 *
 * <pre>{@code
 * Kernel cauchy = (gram, parameters) ->
 *     gram.squaredDistance().div(parameters.positive("lengthScale", 1).square()).plus(1).reciprocal();
 * }</pre>
 */
@FunctionalInterface
public interface Kernel {
  /** The formula, in entrywise operations. */
  Expr evaluate(Gram gram, Parameters parameters);

  /**
   * The most dimensions in which it is positive semidefinite. Training refuses to use it in more.
   */
  default int mostDimensions() {
    return Integer.MAX_VALUE;
  }

  /**
   * Whether it tells points apart by their direction from the origin, of which one column has only
   * two. A table's first layer then adds a constant feature.
   */
  default boolean isDirectional() {
    return false;
  }
}
