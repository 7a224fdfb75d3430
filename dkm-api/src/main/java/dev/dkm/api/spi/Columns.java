package dev.dkm.api.spi;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Gram;
import dev.dkm.api.spi.input.Bag;
import dev.dkm.api.spi.input.InputColumn;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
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

  /**
   * The same of the rows' raw values, summed over those of the columns that have {@link
   * InputColumn#values}. Threads call both functions at once.
   *
   * @param prepare turns a value, which is empty for a gap, into whatever is quick to compare
   * @param inner any positive semidefinite function. Training calls it for each pair of a batch's
   *     rows in each step
   */
  <V> Gram gram(Function<String, V> prepare, ToDoubleBiFunction<V, V> inner);

  /**
   * The inner products of the terms of the rows' raw values: in the column that has this very bag,
   * or else summed over those that have {@link InputColumn#values}.
   */
  Gram gram(Bag bag);

  /** The columns' own {@link InputColumn#bags}. */
  List<Bag> bags();

  /** The inner products of one row's features with other features of the second. */
  Expr cross(UnaryOperator<Expr> first, UnaryOperator<Expr> second);

  /** Whether each row is paired only with itself. */
  boolean isDiagonal();

  /** Adds to a kernel between a row and itself, and not to that between two equal rows. */
  Expr plusDiagonal(Expr k, Expr amount);

  /** The kernel's parameters, with all else that a layer can ask. */
  LayerContext context();

  /**
   * The same pairs, for a part of the kernel.
   *
   * @param columns as they stand between square brackets
   * @param scope the name of the part's parameters
   * @param reach where its length scales start, in spreads
   */
  Columns on(String columns, String scope, double reach);

  /** Some training rows, each with itself. Call it from an initialiser. */
  Columns sampled();

  /** Declares a length scale for each column, which starts near the column's spread. */
  Expr lengthScales(String name);

  /**
   * Declares a period for each column, which starts at the next cycle that the target shows along
   * it.
   */
  Expr periods(String name);

  /**
   * Declares periods that start at the periodogram's peak of a rank, where a harmonic counts as a
   * peak of its own; rank -1 is a trend.
   */
  Expr peaks(String name, int rank);
}
