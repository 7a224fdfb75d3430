package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.Spec;
import dev.dkm.engine.graph.Graphs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What training settled about how its table is spelled. */
public record Conventions(
    List<String> missing, List<String> notMissing, boolean decimalComma, Optional<Spec> reader) {
  static Conventions of(Options options) {
    return new Conventions(
        options.get(Option.MISSING).orElse(List.of()),
        options.get(Option.NOT_MISSING).orElse(List.of()),
        options.get(Option.DECIMAL).filter("comma"::equals).isPresent(),
        options.get(Option.READER));
  }

  /** With the declared text of a table that other files would take for gaps. */
  Conventions keeping(Table table) {
    return new Conventions(
        missing,
        union(
            notMissing,
            table.columns().stream()
                .map(column -> new ColumnText(table, column.name()))
                .filter(ColumnText::isDeclaredText)
                .flatMap(ColumnText::labels)
                .filter(label -> !label.isEmpty() && Cells.isGap(label))
                .distinct()
                .toList()),
        decimalComma,
        reader);
  }

  /** For reading another file. */
  public Options options() {
    Options options = reader.map(own -> gaps().with(Option.READER, own)).orElse(gaps());
    return decimalComma ? options.with(Option.DECIMAL, "comma-if-unclear") : options;
  }

  /** The data with these spellings of gaps beside its own. */
  Dataset applied(Dataset data) {
    if (!(data instanceof Table table) || (missing.isEmpty() && notMissing.isEmpty())) {
      return data;
    }
    Conventions own = of(table.spelling());
    return new Table(
        table.columns(),
        table::place,
        table
            .spelling()
            .with(
                new Conventions(
                        union(missing, own.missing),
                        union(notMissing, own.notMissing),
                        false,
                        reader)
                    .gaps()));
  }

  /**
   * The data with each wanted name that it lacks given to the one other column that differs from it
   * only in case or spaces.
   */
  static Dataset matched(Dataset data, List<String> wanted, Listener listener) {
    if (!(data instanceof Table table) || wanted.stream().allMatch(table::has)) {
      return data;
    }
    Set<String> taken = Set.copyOf(wanted);
    Map<String, List<Column>> spare =
        table.columns().stream()
            .filter(column -> !taken.contains(column.name()))
            .collect(Collectors.groupingBy(column -> ColumnText.loose(column.name())));
    Map<Column, String> names = new HashMap<>();
    wanted.stream()
        .filter(name -> !table.has(name))
        .forEach(
            name ->
                Optional.ofNullable(spare.get(ColumnText.loose(name)))
                    .filter(alike -> alike.size() == 1)
                    .ifPresent(
                        alike -> {
                          names.putIfAbsent(alike.get(0), name);
                          listener.note(
                              "Column '" + alike.get(0).name() + "' is read as '" + name + "'.");
                        }));
    return names.isEmpty()
        ? data
        : new Table(
            table.columns().stream()
                .map(
                    column ->
                        !names.containsKey(column)
                            ? column
                            : column.named(Graphs.at(names, column)))
                .toList(),
            table::place,
            table.spelling());
  }

  Options gaps() {
    Options options =
        missing.isEmpty() ? Options.DEFAULTS : Options.DEFAULTS.with(Option.MISSING, missing);
    return notMissing.isEmpty() ? options : options.with(Option.NOT_MISSING, notMissing);
  }

  private static List<String> union(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
