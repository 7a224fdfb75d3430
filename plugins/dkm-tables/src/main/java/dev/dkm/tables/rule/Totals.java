package dev.dkm.tables.rule;

import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.TableRule;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds totals and subtotals by their numbers, whatever they are labelled, below or above the rows
 * that they sum.
 */
final class Totals implements TableRule {
  private static final int MOST_COLUMNS = 8;

  /**
   * The numbers other than 0, over all columns, that must add up before chance is no explanation.
   */
  private static final int EVIDENCE = 8;

  /** How far the sum of rounded numbers may be from the rounded sum, as a share of it. */
  private static final double ROUNDING = 5e-4;

  /** The running sums of some rows. */
  private static final class Block {
    private final double[] sums;
    private final int[] terms;
    private final double[] largest;

    Block(int columns) {
      sums = new double[columns];
      terms = new int[columns];
      largest = new double[columns];
    }

    void add(List<double[]> columns, int row) {
      for (int j = 0; j < sums.length; j++) {
        double value = columns.get(j)[row];
        if (Math.abs(value) > 0) {
          sums[j] += value;
          terms[j]++;
          largest[j] = Math.max(largest[j], Math.abs(value));
        }
      }
    }

    /**
     * In most of its numbers, or in the first column alone if that has enough terms. Other cells
     * may hold a mean.
     */
    boolean isSummedBy(List<double[]> columns, int row) {
      int filled = 0;
      int matched = 0;
      int evidence = 0;
      for (int j = 0; j < sums.length; j++) {
        double value = columns.get(j)[row];
        filled += Math.abs(value) > 0 ? 1 : 0;
        if (terms[j] > 1
            && Math.abs(value) > 0
            && Math.abs(value - sums[j]) <= ROUNDING * Math.abs(value)) {
          // Each term of a series that doubles is nearly the sum of those before it.
          if (j == 0 && terms[j] >= 2 * EVIDENCE && Math.abs(value) > 4 * largest[j]) {
            return true;
          }
          matched++;
          evidence += terms[j];
          evidence -=
              Math.abs(Math.abs(value) - 2 * largest[j]) <= ROUNDING * Math.abs(value)
                  ? terms[j]
                  : 0;
        }
      }
      return 2 * matched > filled && evidence >= EVIDENCE;
    }
  }

  @Override
  public int order() {
    return 10;
  }

  @Override
  public Table screen(Case given) {
    Table table = given.table();
    List<double[]> columns =
        Stream.concat(given.targets().stream(), given.inputs().stream())
            .map(given::cells)
            .filter(Cases::isNumeric)
            .limit(MOST_COLUMNS)
            .map(Cases::numbers)
            .toList();
    BitSet totals = scan(columns, table.rows(), row -> row);
    if (totals.isEmpty()) {
      totals = scan(columns, table.rows(), row -> table.rows() - 1 - row);
    }
    if (totals.isEmpty() && !columns.isEmpty()) {
      // Sorting or shuffling leaves a total anywhere, but it is still the largest.
      int largest =
          IntStream.range(0, table.rows())
              .filter(row -> Double.isFinite(columns.get(0)[row]))
              .boxed()
              .max(Comparator.comparingDouble(row -> Math.abs(columns.get(0)[row])))
              .orElse(0);
      totals = scan(columns, table.rows(), row -> (largest + 1 + row) % table.rows());
    }
    if (totals.isEmpty()) {
      return table;
    }
    given
        .listener()
        .note(
            "Left out "
                + totals.cardinality()
                + (totals.cardinality() == 1 ? " row that is" : " rows that are")
                + " the sum of others (first: "
                + table.place(totals.nextSetBit(0))
                + "; --skip-rules totals keeps them).");
    totals.flip(0, table.rows());
    return table.select(totals.stream().toArray());
  }

  private static BitSet scan(List<double[]> columns, int rows, IntUnaryOperator order) {
    BitSet totals = new BitSet();
    Block all = new Block(columns.size());
    Block recent = new Block(columns.size());
    for (int i = 0; i < rows; i++) {
      int row = order.applyAsInt(i);
      if (all.isSummedBy(columns, row) || recent.isSummedBy(columns, row)) {
        totals.set(row);
        recent = new Block(columns.size());
      } else {
        all.add(columns, row);
        recent.add(columns, row);
      }
    }
    return totals;
  }
}
