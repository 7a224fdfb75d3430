package dev.dkm.core.internal.preprocess;

import com.google.common.primitives.Doubles;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.graph.Graphs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables with just the columns that a model reads, in a spelling that needs no options. */
public record PlainRows(Encoder encoder) {
  /** The rows that gave some features, targets and side columns. */
  public Table decoded(Matrix features, Matrix y, List<Matrix> sides, double precision) {
    List<Column> columns = inputs(features, precision);
    Targets targets = encoder.targets();
    int rows = features.rows();
    IntToDoubleFunction level =
        row -> targets.classes().isEmpty() ? y.get(row, 0) : Doubles.indexOf(y.row(row), 1);
    List<String> names = encoder.sides().stream().map(SideInput::name).toList();
    for (int t = 0; t < targets.names().size(); t++) {
      int target = t;
      int filled = names.indexOf(SideColumns.FILLED + t);
      columns.add(
          targets.classes().isEmpty()
              ? Column.of(
                  targets.names().get(t),
                  IntStream.range(0, rows)
                      .mapToDouble(
                          row ->
                              filled >= 0 && sides.get(filled).get(row, 0) < 0.5
                                  ? Double.NaN
                                  : targets.decode(target, y.get(row, target)))
                      .toArray())
              : Column.of(
                  targets.names().get(t),
                  IntStream.range(0, rows)
                      .mapToObj(row -> targets.classes().get((int) level.applyAsDouble(row)))
                      .toArray(String[]::new)));
    }
    own()
        .forEach(
            side ->
                columns.add(
                    Column.of(
                        side.column(),
                        IntStream.range(0, rows)
                            .mapToDouble(
                                row ->
                                    side.cell(
                                        sides.get(names.indexOf(side.name())).get(row, 0),
                                        level.applyAsDouble(row),
                                        targets))
                            .toArray())));
    return Table.of(columns);
  }

  /** Made-up rows, in which each column takes its training values independently of the others. */
  public Table typical(int rows) {
    double[][] features = new double[rows][encoder.features().size()];
    int at = 0;
    for (InputColumn input : encoder.inputs()) {
      int[] order = KeyedRandom.of(at, "typical").permutation(rows);
      for (int row = 0; row < rows; row++) {
        input.standIn((order[row] + 0.5) / rows, features[row], at);
      }
      at += input.width();
    }
    return Table.of(inputs(Matrix.of(features), 1e-12));
  }

  /** Some plain rows, and then those of any table. */
  public Table joined(Table plain, Table more) {
    Map<String, Column> added = new HashMap<>();
    for (InputColumn input : encoder.inputs()) {
      ColumnText text = new ColumnText(more, input.name());
      added.put(
          input.name(),
          input.kind() == InputColumn.Kind.CATEGORY
              ? Column.of(input.name(), text.labels().toArray(String[]::new))
              : input.column(input.values(more)));
    }
    for (String name : encoder.targets().names()) {
      ColumnText text = new ColumnText(more, name);
      added.put(
          name,
          encoder.targets().classes().isEmpty()
              ? Column.of(name, text.numbers())
              : Column.of(name, text.labels().toArray(String[]::new)));
    }
    own().forEach(side -> added.put(side.column(), Column.of(side.column(), side.read(more))));
    return Table.of(
        plain.columns().stream()
            .map(
                column ->
                    Column.of(
                        column.name(),
                        Stream.of(column, Graphs.at(added, column.name()))
                            .flatMap(part -> IntStream.range(0, part.size()).mapToObj(part::text))
                            .toArray(String[]::new)))
            .toList());
  }

  /**
   * The options that read such a table as the model's was read, in place of those that described
   * its file.
   */
  public Options reading(Options options) {
    Function<Predicate<InputColumn.Kind>, List<String>> names =
        kind ->
            encoder.inputs().stream()
                .filter(input -> kind.test(input.kind()))
                .map(InputColumn::name)
                .toList();
    return options
        .without(Option.IGNORE)
        .without(Option.GROUP)
        .without(Option.LIMIT)
        .without(Option.PACE)
        .with(Option.TARGET, encoder.targets().names())
        .with(Option.TASK, encoder.targets().task())
        .with(Option.CATEGORICAL, names.apply(InputColumn.Kind.CATEGORY::equals))
        .with(Option.NUMERIC, names.apply(InputColumn.Kind.NUMBER::equals));
  }

  private List<Column> inputs(Matrix features, double precision) {
    List<Column> columns = new ArrayList<>();
    int at = 0;
    for (InputColumn input : encoder.inputs()) {
      columns.add(input.decode(features, at, precision));
      at += input.width();
    }
    return columns;
  }

  /** The side columns that are columns of the table. */
  private Stream<SideInput> own() {
    return encoder.sides().stream()
        .filter(side -> !side.column().isEmpty() && !side.name().startsWith(SideColumns.FILLED));
  }
}
