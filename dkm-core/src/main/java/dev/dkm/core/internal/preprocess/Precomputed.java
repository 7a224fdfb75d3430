package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table whose input columns are a Gram matrix. Two columns are added to it: each row's own entry,
 * and its number.
 */
public final class Precomputed {
  public static final String KERNEL = "precomputed";
  static final String OWN = "(own entry)";
  public static final String ROW = "(row)";

  private Precomputed() {}

  public static boolean holds(List<InputColumn> inputs) {
    return !inputs.isEmpty() && inputs.get(inputs.size() - 1).name().equals(ROW);
  }

  /** For training, where the matrix is square and has the own entries on its diagonal. */
  static Table completed(Table table, List<String> gram) {
    if (table.has(ROW)) {
      return table;
    }
    if (gram.size() != table.rows()) {
      throw new InputException(
          "--precomputed needs an input column for each row, and there are %d for %d rows; leave"
              + " others out with --ignore.",
          gram.size(), table.rows());
    }
    double[][] k =
        gram.stream().map(name -> new ColumnText(table, name).numbers()).toArray(double[][]::new);
    for (int i = 0; i < k.length; i++) {
      for (int j = 0; j <= i; j++) {
        if (!(Math.abs(k[i][j] - k[j][i]) <= 1e-5 * Math.sqrt(k[i][i] * k[j][j]))) {
          throw new ColumnText(table, gram.get(j))
              .wrong(
                  i,
                  "part of a Gram matrix; fill every cell, and keep rows and columns in one order");
        }
      }
    }
    return table
        .with(Column.of(OWN, IntStream.range(0, k.length).mapToDouble(i -> k[i][i]).toArray()))
        .with(Column.of(ROW, IntStream.range(0, k.length).asDoubleStream().toArray()));
  }

  /**
   * For new rows, whose own entry follows the matrix. Without a header, any targets follow that.
   */
  static Table ofNewRows(Table table, List<InputColumn> inputs, List<String> targets) {
    if (table.has(ROW)) {
      return table;
    }
    boolean numbered = targets.get(0).matches("\\d+");
    int end = 1 + table.columns().indexOf(table.column(inputs.get(inputs.size() - 3).name()));
    List<Column> spare =
        table.columns().stream()
            .skip(end)
            .filter(column -> numbered || !targets.contains(column.name()))
            .toList();
    if (spare.isEmpty()) {
      throw new InputException(
          "The model's kernel is precomputed; after the %d entries with the training rows, give"
              + " each row's entry with itself.",
          inputs.size() - 2);
    }
    List<Column> columns =
        new ArrayList<>(numbered ? table.columns().subList(0, end) : table.columns());
    for (int t = 0; numbered && t < Math.min(targets.size(), spare.size() - 1); t++) {
      String target = targets.get(t);
      columns.removeIf(column -> column.name().equals(target));
      columns.add(
          Column.of(
              target,
              IntStream.range(0, table.rows())
                  .mapToObj(spare.get(t + 1)::text)
                  .toArray(String[]::new)));
    }
    columns.add(Column.of(OWN, new ColumnText(table, spare.get(0).name()).numbers()));
    columns.add(Column.of(ROW, new double[table.rows()]));
    return new Table(columns, table::place, table.spelling());
  }
}
