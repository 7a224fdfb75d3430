package dev.dkm.core.internal.preprocess;

import dev.dkm.api.Listener;
import dev.dkm.api.Options;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.graph.Graphs;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Gives each of a table's columns the kind that is asked for, or else the one that suits it best.
 */
final class ColumnTyper {
  private final Table table;
  private final Options options;
  private final Map<String, ColumnKind> kinds;
  private final int edition;
  private final Listener listener;

  /** The columns that a kernel is on. */
  private final Set<String> onKernel = new HashSet<>();

  /** Those of them that it names in full, which are kept even if they look like ids. */
  private final Set<String> named = new HashSet<>();

  /** By column, the id of the kind that a kernel needs. */
  private final Map<String, String> needed = new HashMap<>();

  ColumnTyper(Table table, Options options, Registry registry, Rules rules, Listener listener) {
    this.table = table;
    this.options = options;
    this.kinds = rules.allowed(registry, ColumnKind.class);
    this.edition = rules.encoding();
    this.listener = listener;
    kinds.values().forEach(kind -> listed(kind, options).forEach(table::column));
  }

  /** Lets some columns keep their own values, whatever those look like. */
  void keep(List<String> names) {
    onKernel.addAll(names);
    named.addAll(names);
  }

  /** Lets some columns be inputs though they look like ids. */
  void spare(List<String> names) {
    named.addAll(names);
  }

  /** Notes what a written kernel asks of the columns that may be inputs. */
  void follow(Spec kernel, List<String> inputs, Factories factories) {
    for (Spec factor : WrittenKernels.factors(kernel).toList()) {
      String written = WrittenKernels.columns(factor);
      List<String> names = WrittenKernels.select(written, inputs);
      onKernel.addAll(names);
      if (!written.endsWith(WrittenKernels.ALL)) {
        named.addAll(names);
      }
      WrittenKernels.columnKernel(factor, factories)
          .flatMap(ColumnKernel::columnKind)
          .ifPresent(
              id -> {
                ColumnKind kind = factories.create(ColumnKind.class, Spec.of(id));
                names.stream()
                    .filter(
                        name ->
                            !written.equals(WrittenKernels.ALL)
                                || kind.answersWildcard(new ColumnText(table, name)))
                    .forEach(name -> needed.put(name, id));
              });
    }
  }

  /** The id of a column's kind, and what that makes of it. */
  Map.Entry<String, ColumnKind.Verdict> fit(String name) {
    ColumnText cells = new ColumnText(table, name);
    if (cells.labels().allMatch(String::isEmpty)) {
      return Map.entry("", ColumnKind.Verdict.leftOut("it is empty"));
    }
    Optional<String> asked =
        best(cells, kind -> kind.claims(name, options))
            .or(() -> best(cells, kind -> listed(kind, options).contains(name)))
            .or(() -> Optional.ofNullable(needed.get(name)))
            .or(() -> best(cells, kind -> listed(kind, table.spelling()).contains(name)));
    return asked
        .or(() -> best(cells, kind -> kind.suitability(cells) > 0))
        .map(
            id ->
                Map.entry(
                    id,
                    Graphs.at(kinds, id)
                        .fit(
                            cells,
                            new ColumnKind.Request(
                                asked.isPresent(),
                                onKernel.contains(name),
                                named.contains(name),
                                edition,
                                options,
                                listener))))
        .orElseGet(
            () -> Map.entry("", ColumnKind.Verdict.leftOut("no plugin reads such a column")));
  }

  private Optional<String> best(ColumnText cells, Predicate<ColumnKind> allowed) {
    return kinds.entrySet().stream()
        .filter(kind -> allowed.test(kind.getValue()))
        .max(Comparator.comparingInt(kind -> kind.getValue().suitability(cells)))
        .map(Map.Entry::getKey);
  }

  private static List<String> listed(ColumnKind kind, Options options) {
    return kind.option().flatMap(options::get).orElse(List.of());
  }
}
