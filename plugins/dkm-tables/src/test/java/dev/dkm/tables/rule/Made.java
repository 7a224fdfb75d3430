package dev.dkm.tables.rule;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.input.TableRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Made-up tables, and what a rule makes of them. */
final class Made implements Listener {
  final Random random;
  final List<String> said = new ArrayList<>();

  Made(long seed) {
    random = new Random(seed);
  }

  @Override
  public void note(String message) {
    said.add(message);
  }

  @Override
  public void warning(String message) {
    said.add(message);
  }

  static Column numbers(String name, int rows, IntToDoubleFunction value) {
    return Column.of(name, IntStream.range(0, rows).mapToDouble(value).toArray());
  }

  static Column text(String name, int rows, IntFunction<String> cell) {
    return Column.of(name, IntStream.range(0, rows).mapToObj(cell).toArray(String[]::new));
  }

  static double at(Column column, int row) {
    return column.numbers().orElseThrow().applyAsDouble(row);
  }

  static double[] y(Table table) {
    return new ColumnText(table, "y").numbers();
  }

  Column uniform(String name, int rows, double low, double high) {
    return Column.of(
        name, random.doubles(rows, low, high).map(value -> Math.rint(100 * value) / 100).toArray());
  }

  /** Prices from 130 to 500, with a noise of 10. */
  Table houses(int rows) {
    Column area = uniform("area", rows, 40, 200);
    Column age = uniform("age", rows, 1, 80);
    return Table.of(
        area,
        age,
        numbers(
            "y",
            rows,
            row ->
                Math.rint(
                    100 + 2 * at(area, row) - 0.8 * at(age, row) + 10 * random.nextGaussian())));
  }

  TableRule.Case asCase(Table table) {
    return new TableRule.Case(
        TableRule.Purpose.TRAINING,
        table,
        List.of("y"),
        table.columns().stream().map(Column::name).filter(name -> !name.equals("y")).toList(),
        Options.DEFAULTS,
        Optional.empty(),
        this);
  }
}
