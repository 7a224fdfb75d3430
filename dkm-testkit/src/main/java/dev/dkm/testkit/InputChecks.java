package dev.dkm.testkit;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.Splitter;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.core.probe.Workbench;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The contracts of a {@link ColumnKind}, a {@link DataKind}, a {@link TableRule} and a {@link
 * Splitter}.
 */
record InputChecks(Workbench bench, Spec spec) {
  /** It is tried on a few columns. It may refuse those that it does not claim. */
  Map<String, Check> columnKind() {
    List<Column> columns =
        List.of(
            TrialData.inputs().columns().get(0),
            ColumnText.dates(
                "day",
                IntStream.range(0, TrialData.ROWS).mapToDouble(row -> 19_000 + 3 * row).toArray()),
            TrialData.strings("ACGT"),
            TrialData.strings("ae t1\u00e9"));
    return Map.of(
        "finite features, for each row alone and after saving",
        () ->
            columns.stream()
                .flatMap(
                    column ->
                        problem(
                            bench.create(ColumnKind.class, spec), Table.of(column), column.name())
                            .stream())
                .findFirst());
  }

  Map<String, Check> dataKind() {
    return Map.of(
        "plain tables",
        () ->
            Check.unless(
                !bench.create(DataKind.class, spec).takes(TrialData.numbers(), Options.target("y")),
                () -> "it takes a plain table that no option gave it"));
  }

  Map<String, Check> tableRule() {
    return Map.of(
        "a clean table",
        () -> {
          TableRule rule = bench.create(TableRule.class, spec);
          Table table = TrialData.numbers();
          TableRule.Case given =
              new TableRule.Case(
                  TableRule.Purpose.TRAINING,
                  table,
                  List.of("y"),
                  table.columns().stream()
                      .map(Column::name)
                      .filter(name -> !name.equals("y"))
                      .toList(),
                  Options.target("y"),
                  Optional.empty(),
                  Listener.SILENT);
          Table kept = rule.screen(given);
          return Check.unless(
              Arrays.equals(new ColumnText(kept, "y").numbers(), given.cells("y").numbers())
                  && rule.settle(given).asMap().isEmpty(),
              () -> "it changes the targets or the options of a table of plain random numbers");
        });
  }

  Map<String, Check> splitter() {
    return Map.of(
        "plain tables",
        () ->
            Check.unless(
                !bench.create(Splitter.class, spec).takes(Options.target("y")),
                () -> "it deals the folds of a plain table that no option gave it"));
  }

  static Optional<InputColumn> fit(ColumnKind kind, ColumnText cells) {
    return kind.fit(
            cells,
            new ColumnKind.Request(
                true, false, false, Integer.MAX_VALUE, Options.DEFAULTS, Listener.SILENT))
        .column();
  }

  static Matrix encode(InputColumn column, ColumnText cells) {
    double[][] features = new double[cells.size()][column.width()];
    column.encode(cells, (row, feature, value) -> features[row][feature] = value, Listener.SILENT);
    return Matrix.of(features);
  }

  private static Optional<String> problem(ColumnKind kind, Table table, String name) {
    ColumnText cells = new ColumnText(table, name);
    Optional<InputColumn> fitted;
    try {
      fitted = fit(kind, cells);
    } catch (InputException refused) {
      return Check.unless(
          kind.suitability(cells) <= 0,
          () -> "it claims a column and then refuses it: " + refused.getMessage());
    }
    return fitted.flatMap(
        column -> {
          Matrix all = encode(column, cells);
          InputColumn restored = kind.restore(name, column.state());
          return IntStream.range(0, table.rows())
              .boxed()
              .flatMap(
                  row -> {
                    Matrix alone = encode(restored, new ColumnText(table.select(row), name));
                    return Check.unless(
                        Arrays.stream(all.row(row)).allMatch(Double::isFinite)
                            && alone.equals(Matrix.of(all.row(row))),
                        () ->
                            "'"
                                + cells.label(row)
                                + "' becomes "
                                + Matrix.of(all.row(row))
                                + " in training, and "
                                + alone
                                + " alone after saving")
                        .stream();
                  })
              .findFirst();
        });
  }
}
