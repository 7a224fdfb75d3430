package dev.dkm.api.spi;

import dev.dkm.api.math.Expr;
import dev.dkm.api.spi.input.ColumnKind;
import java.util.Optional;

/**
 * A positive semidefinite function of two rows of a table, on chosen columns and in their own
 * units. It is a formula of the inner products of features of the rows, and can only be the first
 * layer's. The library adds a learned variance.
 *
 * <pre>{@code
 * ColumnKernel wave = (columns, parameters) -> {
 *   Expr rate = columns.periods("period").reciprocal().times(2 * Math.PI);
 *   return columns.gram(x -> x.times(rate).cos()).xy().plus(columns.gram(x -> x.times(rate).sin()).xy());
 * };
 * }</pre>
 */
@FunctionalInterface
public interface ColumnKernel {
  /** The formula, in entrywise operations on what {@link Columns#gram} gives. */
  Expr evaluate(Columns columns, Parameters parameters);

  /**
   * The id of the {@link ColumnKind} that the columns which it names are read as, if it needs one.
   */
  default Optional<String> columnKind() {
    return Optional.empty();
  }

  /**
   * Whether it is defined only at real rows, so that inducing inputs must stay where they start.
   */
  default boolean needsRealRows() {
    return false;
  }
}
