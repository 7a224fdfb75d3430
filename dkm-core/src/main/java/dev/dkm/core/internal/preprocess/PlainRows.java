package dev.dkm.core.internal.preprocess;

import com.google.common.primitives.Doubles;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.learner.HeldRows;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.graph.Graphs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables with just the columns that a model reads, in a spelling that needs no options. */
public record PlainRows(Encoder encoder) {
  /** The rows that a model holds, if each of its columns can say what cells gave them. */
  public Optional<Table> decoded(HeldRows held) {
    return inputs(held.features(), held.precision())
        .map(columns -> Table.of(Stream.concat(columns.stream(), others(held)).toList()));
  }

  /** The input columns that gave some features. */
  public Optional<List<Column>> inputs(Matrix features, double precision) {
    List<Column> columns = new ArrayList<>();
    int at = 0;
    for (InputColumn input : encoder.columns()) {
      int first = at;
      input
          .decode(
              Matrix.of(features.rows(), input.width(), (i, j) -> features.get(i, first + j)),
              precision)
          .ifPresent(columns::add);
      at += input.width();
    }
    return Optional.of(columns)
        .filter(all -> encoder.hasPlainColumns() && all.size() == encoder.columns().size());
  }

  /** Some plain rows, and then those of any table. */
  public Table joined(Table plain, Table more) {
    Map<String, Column> added = new HashMap<>();
    encoder
        .columns()
        .forEach(
            input -> added.put(input.name(), input.respelled(new ColumnText(more, input.name()))));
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

  /** The same, with the columns that were constant in training. */
  public Table withConstants(Table joined, Table more) {
    Table all = joined;
    int old = joined.rows() - more.rows();
    for (Map.Entry<String, String> constant : encoder.review().constants().entrySet()) {
      Optional<ColumnText> cells =
          Optional.of(constant.getKey()).filter(more::has).map(name -> new ColumnText(more, name));
      all =
          all.with(
              Column.of(
                  constant.getKey(),
                  IntStream.range(-old, more.rows())
                      .mapToObj(
                          row ->
                              cells
                                  .filter(own -> row >= 0)
                                  .map(own -> Review.value(own, row))
                                  .orElse(constant.getValue()))
                      .toArray(String[]::new)));
    }
    return all;
  }

  /**
   * The options that read such a table as the model's was read, in place of those that described
   * its file.
   */
  public Options reading(Options options, Registry registry) {
    Options plain =
        options
            .with(encoder.spelling().gaps())
            .without(Option.IGNORE)
            .without(Option.GROUP)
            .without(Option.READER)
            .without(Option.LIMIT)
            .without(Option.PACE)
            .with(Option.TARGET, encoder.targets().names())
            .with(Option.TASK, encoder.targets().task());
    if (encoder.group().isPresent()) {
      plain = plain.with(Option.GROUP, encoder.group().get().column());
    }
    return plain.with(encoder.inputs().listed(registry, true));
  }

  /** The targets, and then the side columns. */
  private Stream<Column> others(HeldRows held) {
    List<Column> columns = new ArrayList<>();
    Targets targets = encoder.targets();
    Matrix y = held.targets();
    List<Matrix> sides = held.sides();
    int rows = y.rows();
    IntToDoubleFunction level =
        row -> targets.classes().isEmpty() ? y.get(row, 0) : Doubles.indexOf(y.row(row), 1);
    List<String> names = encoder.sideNames();
    for (int t = 0; t < targets.names().size(); t++) {
      int target = t;
      int filled = names.indexOf(SideColumn.FILLED + t);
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
    return columns.stream();
  }

  /** The side columns that are columns of the table. */
  private Stream<SideInput> own() {
    return encoder.sides().stream()
        .filter(side -> !side.column().isEmpty() && !side.name().startsWith(SideColumn.FILLED));
  }
}
