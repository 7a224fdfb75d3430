package dev.dkm.tests;

import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.graph.GraphPlugin;
import java.time.YearMonth;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The data of the fixtures that need more than a plain table. It must never change. */
final class FixtureData {
  private static final int ROWS = 120;

  private FixtureData() {}

  static Optional<Table> of(String kind) {
    Random random = new Random(3);
    double[] x = random.doubles(ROWS).toArray();
    Table plain =
        Table.of(
            Column.of("x", x),
            numbers("y", i -> StrictMath.sin(5 * x[i]) + x[(i + 1) % ROWS] + 0.3 * (i % 2)));
    return Optional.ofNullable(
        switch (kind) {
          case "text", "text-linear" ->
              plain
                  .with(
                      cells(
                          "note",
                          i ->
                              "the "
                                  + (i % 2 == 0 ? "small" : "large")
                                  + " crate went out on day "
                                  + i % 7
                                  + " with lorry "
                                  + i % 11))
                  .with(
                      cells(
                          "dna",
                          i ->
                              random
                                      .ints(12, 0, 4)
                                      .mapToObj(base -> "ACGT".substring(base, base + 1))
                                      .collect(Collectors.joining())
                                  + (i % 2 == 0 ? "TATA" : "GCGC")));
          case "molecules" ->
              plain.with(cells("smiles", i -> "C".repeat(1 + i % 9) + (i % 2 == 0 ? "O" : "N")));
          case "trees" ->
              plain
                  .with(numbers("dose", i -> StrictMath.pow(10, 6 * x[(i + 1) % ROWS])))
                  .with(cells("shop", i -> "shop " + i % 4));
          case "series" ->
              Table.of(
                  cells("shop", i -> i < ROWS / 2 ? "north" : "quay"),
                  cells("month", i -> YearMonth.of(2020, 1).plusMonths(i % (ROWS / 2)).toString()),
                  numbers("y", i -> 50 + i / 3.0 + (i % 12 == 1 ? 9 : 0) + x[i]));
          case "signal" ->
              Table.of(
                  Stream.concat(
                          IntStream.range(0, 24)
                              .mapToObj(
                                  j ->
                                      numbers("nm" + j, i -> StrictMath.cos(j * (0.1 + x[i] / 5)))),
                          Stream.of(plain.column("y")))
                      .toList());
          case "linked-graph", "linked-graph-gp", "linked-neighbours", "linked-checkpoint" ->
              GraphPlugin.link(
                  plain.with(numbers("id", i -> i)),
                  Table.of(
                      numbers("from", i -> i),
                      numbers("to", i -> (i + 1) % ROWS),
                      numbers("weight", i -> 1 + i % 3)),
                  Options.DEFAULTS);
          default -> null;
        });
  }

  private static Column numbers(String name, IntToDoubleFunction value) {
    return Column.of(name, IntStream.range(0, ROWS).mapToDouble(value).toArray());
  }

  private static Column cells(String name, IntFunction<String> cell) {
    return Column.of(name, IntStream.range(0, ROWS).mapToObj(cell).toArray(String[]::new));
  }
}
