package dev.dkm.api.spi;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import java.util.function.UnaryOperator;

/**
 * The columns that a {@link ColumnKernel} is on, at a pair of rows. A date counts days since 1970,
 * a category is a column of 0 and 1 for each of its values, and a gap is the training mean. Only
 * the library implements it.
 */
public interface Columns {
  /** The number of columns. */
  int count();

  /** Each column's training mean, as a row. Taking it off keeps distances accurate far from 0. */
  Expr centre();

  /**
   * The inner products of some features of the two rows; {@code features} maps [rows, count] to
   * [rows, any].
   */
  Gram gram(UnaryOperator<Expr> features);

  /** Declares a length scale for each column, which starts near the column's spread. */
  Expr lengthScales(String name);

  /**
   * Declares a period for each column, which starts at the next cycle that the target shows along
   * it.
   */
  Expr periods(String name);
}
