package dev.dkm.api.math;

import dev.dkm.api.InputException;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable matrix of numbers. */
public final class Matrix {
  private final int rows;
  private final int columns;
  private final double[] values;

  private Matrix(int rows, int columns, double[] values) {
    this.rows = rows;
    this.columns = columns;
    this.values = values;
  }

  /** Gives a matrix's entries. */
  @FunctionalInterface
  public interface Entries {
    /** The entry at a row and column, counted from 0. */
    double at(int row, int column);
  }

  /** Asks for each entry once, row by row. */
  public static Matrix of(int rows, int columns, Entries entries) {
    double[] values = new double[Math.multiplyExact(rows, columns)];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        values[i * columns + j] = entries.at(i, j);
      }
    }
    return new Matrix(rows, columns, values);
  }

  /** Copies rows of equal length. */
  public static Matrix of(double[]... rows) {
    for (int i = 1; i < rows.length; i++) {
      if (rows[i].length != rows[0].length) {
        throw new InputException(
            "Row %d has %d values and row 1 has %d; give all rows one length.",
            i + 1, rows[i].length, rows[0].length);
      }
    }
    return of(rows.length, rows.length == 0 ? 0 : rows[0].length, (i, j) -> rows[i][j]);
  }

  /** Copies entries that lie row by row. */
  public static Matrix of(int rows, int columns, double[] entries) {
    Objects.checkFromIndexSize(0, Math.multiplyExact(rows, columns), entries.length);
    return new Matrix(rows, columns, Arrays.copyOf(entries, rows * columns));
  }

  /** A matrix with one value throughout. */
  public static Matrix filled(int rows, int columns, double value) {
    return of(rows, columns, (i, j) -> value);
  }

  /** The number of rows. */
  public int rows() {
    return rows;
  }

  /** The number of columns. */
  public int columns() {
    return columns;
  }

  /** The entry at a row and column, counted from 0. */
  public double get(int row, int column) {
    return values[row * columns + Objects.checkIndex(column, columns)];
  }

  /** A copy of one row. */
  public double[] row(int row) {
    return Arrays.copyOfRange(values, Objects.checkIndex(row, rows) * columns, (row + 1) * columns);
  }

  /** A copy of each row. */
  public double[][] toRows() {
    return IntStream.range(0, rows).mapToObj(this::row).toArray(double[][]::new);
  }

  /** A copy of the entries, row by row. */
  public double[] toArray() {
    return values.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Matrix that
        && columns == that.columns
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return 31 * columns + Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return values.length > 64
        ? "Matrix[" + rows + ", " + columns + "]"
        : IntStream.range(0, rows).mapToObj(i -> Arrays.toString(row(i))).toList().toString();
  }
}
