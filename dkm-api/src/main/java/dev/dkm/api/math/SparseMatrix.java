package dev.dkm.api.math;

import dev.dkm.api.internal.SparseEntries;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable matrix of which most entries are 0. It is equal only to itself, so it can key a
 * cache of what follows from it.
 */
public final class SparseMatrix {
  private final int columns;
  private final SparseEntries entries;
  private volatile @Nullable SparseMatrix transposed;

  private SparseMatrix(int columns, SparseEntries entries) {
    this.columns = columns;
    this.entries = entries;
  }

  /** Gives an entry's new value. */
  @FunctionalInterface
  public interface Change {
    /** From its place and its old value. */
    double at(int row, int column, double value);
  }

  /** Collects entries in any order. */
  public static final class Builder {
    private final int rows;
    private final int columns;
    private long[] places = new long[16];
    private double[] values = new double[16];
    private int size;

    /** For a matrix of this size. */
    public Builder(int rows, int columns) {
      this.rows = rows;
      this.columns = columns;
    }

    /** Adds an entry. */
    public Builder add(int row, int column, double value) {
      if (size == places.length) {
        places = Arrays.copyOf(places, size + size / 2);
        values = Arrays.copyOf(values, places.length);
      }
      places[size] =
          (long) Objects.checkIndex(row, rows) << Integer.SIZE
              | Objects.checkIndex(column, columns);
      values[size++] = value;
      return this;
    }

    /** Adds all of a matrix's. */
    public Builder add(SparseMatrix other) {
      for (int row = 0; row < other.rows(); row++) {
        for (int k = other.start(row); k < other.start(row + 1); k++) {
          add(row, other.column(k), other.value(k));
        }
      }
      return this;
    }

    /** The matrix, in which entries at one place add up. */
    public SparseMatrix build() {
      return build(Double::sum);
    }

    /** The matrix, in which entries at one place are merged in the order of their adding. */
    public SparseMatrix build(DoubleBinaryOperator merge) {
      int[] ends = new int[rows + 1];
      for (int k = 0; k < size; k++) {
        ends[(int) (places[k] >> Integer.SIZE) + 1]++;
      }
      Arrays.setAll(ends, row -> row == 0 ? 0 : ends[row - 1] + ends[row]);
      // Row by row, each entry's column and then its number.
      long[] order = new long[size];
      for (int k = 0; k < size; k++) {
        order[ends[(int) (places[k] >> Integer.SIZE)]++] = places[k] << Integer.SIZE | k;
      }
      int[] starts = new int[rows + 1];
      int[] kept = new int[size];
      double[] merged = new double[size];
      int count = 0;
      for (int row = 0, k = 0; row < rows; starts[++row] = count) {
        Arrays.sort(order, k, ends[row]);
        for (; k < ends[row]; k++) {
          int column = (int) (order[k] >> Integer.SIZE);
          double value = values[(int) order[k]];
          if (count > starts[row] && kept[count - 1] == column) {
            merged[count - 1] = merge.applyAsDouble(merged[count - 1], value);
          } else {
            kept[count] = column;
            merged[count++] = value;
          }
        }
      }
      return new SparseMatrix(
          columns,
          new SparseEntries(starts, Arrays.copyOf(kept, count), Arrays.copyOf(merged, count)));
    }
  }

  /** The matrix that picks some of so many rows. */
  public static SparseMatrix picking(int among, int... rows) {
    Builder all = new Builder(rows.length, among);
    IntStream.range(0, rows.length).forEach(i -> all.add(i, rows[i], 1));
    return all.build();
  }

  /** The number of rows. */
  public int rows() {
    return entries.starts().length - 1;
  }

  /** The number of columns. */
  public int columns() {
    return columns;
  }

  /**
   * The number of a row's first entry. Its entries rise by column, and end before the next row's
   * first.
   */
  public int start(int row) {
    return entries.starts()[row];
  }

  /** An entry's column. */
  public int column(int entry) {
    return entries.columns()[entry];
  }

  /** An entry's value. */
  public double value(int entry) {
    return entries.values()[entry];
  }

  /** Each row's sum. */
  public double[] rowSums() {
    return IntStream.range(0, rows())
        .mapToDouble(row -> Arrays.stream(entries.values(), start(row), start(row + 1)).sum())
        .toArray();
  }

  /** Other values in the same places. */
  public SparseMatrix map(Change change) {
    double[] values = new double[start(rows())];
    for (int row = 0; row < rows(); row++) {
      for (int k = start(row); k < start(row + 1); k++) {
        values[k] = change.at(row, column(k), value(k));
      }
    }
    return new SparseMatrix(
        columns, new SparseEntries(entries.starts(), entries.columns(), values));
  }

  /** The transpose, which is made once. */
  public SparseMatrix transpose() {
    SparseMatrix known = transposed;
    if (known == null) {
      Builder all = new Builder(columns, rows());
      for (int row = 0; row < rows(); row++) {
        for (int k = start(row); k < start(row + 1); k++) {
          all.add(column(k), row, value(k));
        }
      }
      known = all.build();
      known.transposed = this;
      transposed = known;
    }
    return known;
  }

  /**
   * For the engine only.
   *
   * @hidden
   */
  public SparseEntries entries() {
    return entries;
  }
}
