package dev.dkm.core.internal.preprocess;

import com.google.common.collect.Maps;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.internal.Phrases;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.core.internal.plugin.Registry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * What a model keeps of its training table in order to judge other rows.
 *
 * @param rules the ids of its {@link TableRule}s, in order
 * @param constants the value of each column that was left out for having only one
 * @param unlabelled by input column, the cells of rows that had no target
 */
public record Review(
    List<String> rules, Map<String, String> constants, Map<String, List<String>> unlabelled) {
  static final Review NONE = new Review(List.of(), Map.of(), Map.of());
  private static final int MOST_UNLABELLED = 1000;

  /** That of a new run. */
  static Review of(Registry registry, Rules rules, Options options) {
    List<String> skipped = options.get(Option.SKIP_RULES).orElse(List.of());
    skipped.forEach(id -> registry.create(TableRule.class, Spec.of(id)));
    return new Review(
        rules.allowed(registry, TableRule.class).entrySet().stream()
            .filter(rule -> !skipped.contains(rule.getKey()))
            .sorted(Comparator.comparingInt(rule -> rule.getValue().order()))
            .map(Map.Entry::getKey)
            .toList(),
        Map.of(),
        Map.of());
  }

  /** Without the rules that others overrule. */
  Review overruled(Factories factories, TableRule.Case given) {
    List<String> gone = each(factories).flatMap(rule -> rule.overrules(given).stream()).toList();
    return new Review(
        rules.stream().filter(id -> !gone.contains(id)).toList(), constants, unlabelled);
  }

  public Optional<Table> unlabelledRows() {
    return Optional.of(
            unlabelled.entrySet().stream()
                .map(own -> Column.of(own.getKey(), own.getValue().toArray(String[]::new)))
                .toList())
        .filter(columns -> !columns.isEmpty())
        .map(Table::of);
  }

  /**
   * With more rows that have no target. One that is mostly empty, or cannot be read, is only a note
   * below the table.
   */
  public Review keeping(Table rows, List<InputColumn> inputs) {
    Map<String, List<String>> all = new TreeMap<>(Maps.transformValues(unlabelled, ArrayList::new));
    for (int row = Math.max(0, rows.rows() - MOST_UNLABELLED); row < rows.rows(); row++) {
      Table one = rows.select(row);
      try {
        List<Column> cells =
            inputs.stream()
                .map(input -> input.respelled(new ColumnText(one, input.name())))
                .toList();
        if (2 * cells.stream().filter(cell -> !cell.text(0).isEmpty()).count() > cells.size()) {
          cells.forEach(
              cell ->
                  all.computeIfAbsent(cell.name(), name -> new ArrayList<>()).add(cell.text(0)));
        }
      } catch (InputException note) {
        // Training has said that the row is left out.
      }
    }
    all.replaceAll(
        (name, cells) -> cells.subList(Math.max(0, cells.size() - MOST_UNLABELLED), cells.size()));
    return new Review(rules, constants, all);
  }

  /** Those that are at hand, since predicting needs none. */
  Stream<TableRule> each(Factories factories) {
    return rules.stream()
        .filter(factories.ids(TableRule.class)::contains)
        .map(id -> factories.create(TableRule.class, Spec.of(id)));
  }

  Table screened(Factories factories, Table given, Function<Table, TableRule.Case> asCase) {
    Table table = given;
    for (TableRule rule : each(factories).toList()) {
      table = rule.screen(asCase.apply(table));
    }
    return table;
  }

  Options settled(Factories factories, Options given, Function<Options, TableRule.Case> asCase) {
    Options options = given;
    for (TableRule rule : each(factories).toList()) {
      options = options.with(rule.settle(asCase.apply(options)));
    }
    return options;
  }

  /** For each row, the columns that were constant and in which it has another value. */
  public IntFunction<List<String>> changed(Table table) {
    List<ColumnText> columns =
        constants.keySet().stream()
            .filter(table::has)
            .sorted()
            .map(name -> new ColumnText(table, name))
            .toList();
    return row ->
        columns.stream()
            .filter(
                cells ->
                    !cells.label(row).isEmpty()
                        && !value(cells, row).equalsIgnoreCase(constants.get(cells.name())))
            .map(ColumnText::name)
            .toList();
  }

  /** A cell in one spelling. */
  static String value(ColumnText cells, int row) {
    return Double.isFinite(cells.number(row))
        ? Phrases.number(cells.number(row))
        : ColumnText.key(cells.label(row));
  }
}
