package dev.dkm.tables.rule;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.TableRule;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What several rules ask of a case. */
final class Cases {
  private Cases() {}

  /** A column's numbers, with NaN for any other cell. */
  static double[] numbers(ColumnText cells) {
    return IntStream.range(0, cells.size()).mapToDouble(cells::number).toArray();
  }

  /** Whether most of a column's filled cells are numbers, judged by a sample. */
  static boolean isNumeric(ColumnText cells) {
    int[] filled =
        IntStream.of(sample(cells.size(), 200))
            .filter(row -> !cells.label(row).isEmpty())
            .toArray();
    return !cells.isDeclaredText()
        && IntStream.of(filled).filter(row -> Double.isFinite(cells.number(row))).count()
            > 0.8 * filled.length;
  }

  /** Up to so many of the numbers below a count, in a random order that is always the same. */
  static int[] sample(int count, int most) {
    return count <= 4 * most
        ? IntStream.of(KeyedRandom.of(0, "rules").permutation(count)).limit(most).toArray()
        : new Random(0).ints(0, count).distinct().limit(most).toArray();
  }

  /** The targets that may be measurements. */
  static List<ColumnText> measured(TableRule.Case given) {
    boolean classes =
        given
            .options()
            .get(Option.TASK)
            .map(task -> task == Task.CLASSIFICATION)
            .orElseGet(
                () ->
                    listed(given.table().spelling(), Option.CATEGORICAL)
                        .containsAll(given.targets()));
    return classes
        ? List.of()
        : given.targets().stream().map(given::cells).filter(Cases::isNumeric).toList();
  }

  /** The inputs whose reading neither the user nor the file has settled. */
  static List<ColumnText> open(TableRule.Case given) {
    Options options = given.options();
    Set<String> settled = new HashSet<>(listed(options, Option.NUMERIC));
    settled.addAll(listed(options, Option.CATEGORICAL));
    Stream.of(Option.TIME_COLUMN, Option.GROUP)
        .forEach(option -> options.get(option).ifPresent(settled::add));
    WrittenKernels.in(options).stream()
        .flatMap(WrittenKernels::factors)
        .map(WrittenKernels::columns)
        .forEach(written -> settled.addAll(WrittenKernels.select(written, given.inputs())));
    return given.inputs().stream()
        .filter(name -> !settled.contains(name))
        .map(given::cells)
        .toList();
  }

  /** Options in which a list has more items. */
  static Options adding(Options options, Option<List<String>> option, List<String> more) {
    return more.isEmpty()
        ? Options.DEFAULTS
        : Options.DEFAULTS.with(
            option, Stream.concat(listed(options, option).stream(), more.stream()).toList());
  }

  /** A table with other text in some cells of one column, which keeps its type. */
  static Table rewritten(Table table, String name, IntFunction<Optional<String>> cells) {
    Column column = table.column(name);
    IntStream rows = IntStream.range(0, table.rows());
    if (column.numbers().isPresent()) {
      IntToDoubleFunction numbers = column.numbers().get();
      return table.replacing(
          Column.of(
              name,
              rows.mapToDouble(
                      row ->
                          cells
                              .apply(row)
                              .map(cell -> Cells.number(cell, false))
                              .orElseGet(() -> numbers.applyAsDouble(row)))
                  .toArray()));
    }
    String[] text =
        rows.mapToObj(row -> cells.apply(row).orElseGet(() -> column.text(row)))
            .toArray(String[]::new);
    return table.replacing(
        new ColumnText(table, name).isDeclaredText()
            ? Column.declared(name, "", text.length, row -> text[row])
            : Column.of(name, text));
  }

  private static List<String> listed(Options options, Option<List<String>> option) {
    return options.get(option).orElse(List.of());
  }
}
