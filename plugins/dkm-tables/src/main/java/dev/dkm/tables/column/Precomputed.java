package dev.dkm.tables.column;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.SavedState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A table whose input columns are a Gram matrix. Two columns are added to it: each row's own entry,
 * and its number.
 */
final class Precomputed implements DataKind, Encoding {
  static final String ID = "precomputed";
  private static final String OWN = "(own entry)";
  private static final String ROW = "(row)";

  @Override
  public boolean takes(Dataset data, Options options) {
    return takes(data) && options.get(Option.PRECOMPUTED).orElse(false);
  }

  /** In training the matrix is square, and has the own entries on its diagonal. */
  @Override
  public Dataset prepare(Dataset data, Options options, Set<String> others, int edition) {
    if (options.hasAny(Option.KERNEL)) {
      throw new InputException("--precomputed is the kernel; drop --kernel.");
    }
    Table table = data.table();
    if (table.has(ROW)) {
      return table;
    }
    List<String> gram =
        table.columns().stream().map(Column::name).filter(name -> !others.contains(name)).toList();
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

  @Override
  public Encoding fit(Dataset data, Options options, int edition) {
    return this;
  }

  @Override
  public Encoding restore(SavedState state, int edition) {
    return this;
  }

  @Override
  public String noun() {
    return "a table that is a precomputed kernel";
  }

  /** A new row's own entry follows the matrix. Without a header, any targets follow that. */
  @Override
  public Dataset adapt(Dataset data, List<String> inputs, List<String> targets) {
    Table table = data.table();
    if (table.has(ROW)) {
      return table;
    }
    boolean numbered = targets.get(0).matches("\\d+");
    int end = 1 + table.columns().indexOf(table.column(inputs.get(inputs.size() - 3)));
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

  @Override
  public List<String> supplied(List<String> inputs) {
    return inputs.stream().filter(name -> !name.equals(ROW)).toList();
  }

  @Override
  public Optional<Spec> kernel() {
    return Optional.of(WrittenKernels.on(WrittenKernels.ALL, Spec.of(ID)));
  }
}
