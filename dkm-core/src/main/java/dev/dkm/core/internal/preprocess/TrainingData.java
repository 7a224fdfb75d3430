package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Factories;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.core.internal.plugin.Registry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Training data with its preprocessing fitted.
 *
 * @param data the rows that have a target
 * @param unlabelled those that have none
 * @param columns how each column is read, in words
 */
public record TrainingData(
    Dataset data,
    Optional<Table> unlabelled,
    Encoder encoder,
    Map<String, String> columns,
    List<TableRule> rules) {
  /** The same rows under another encoder. */
  public TrainingData with(Encoder other) {
    return new TrainingData(data, unlabelled, other, columns, rules);
  }

  Optional<TableRule.Repeats> repeats(Rows examples, Rules editions) {
    return data instanceof Table table
        ? rules.stream()
            .flatMap(
                rule -> rule.repeats(table, examples, encoder.schema(), editions.folds()).stream())
            .findFirst()
        : Optional.empty();
  }

  /**
   * Drops the rows without a target or a weight, and fits the preprocessing on the rest. It refuses
   * options that no plugin declares.
   */
  public static TrainingData of(
      Registry plugins, Dataset data, Options options, Rules rules, Listener listener) {
    return new Preparation(
            plugins.with(Options.of(options.asMap(), plugins.options()).asMap()),
            options,
            rules,
            listener)
        .of(data, true);
  }

  /** How each column would be read, even if no column is left to predict from. */
  public static Map<String, String> inspect(Registry registry, Dataset data, Options options) {
    Preparation preparation = silent(registry, options);
    return data instanceof Table table && !options.hasAny(Option.TARGET)
        ? preparation.describe(table)
        : preparation.of(data, false).columns();
  }

  /** The places of those among some rows that the rules for tables leave out. */
  public static List<Integer> leftOut(Registry registry, Table table, Options options) {
    List<String> targets = options.get(Option.TARGET).orElseThrow();
    Table screened =
        silent(registry, options)
            .screened(new Table(table.columns(), Integer::toString, table.spelling()), targets);
    Table kept = RowFilters.labelled(screened, targets, 2, Listener.SILENT).table();
    Set<String> places =
        IntStream.range(0, kept.rows()).mapToObj(kept::place).collect(Collectors.toSet());
    return IntStream.range(0, table.rows())
        .filter(row -> !places.contains(Integer.toString(row)))
        .boxed()
        .toList();
  }

  private static Preparation silent(Registry registry, Options options) {
    return new Preparation(
        registry.with(options.asMap()), options, Rules.current(registry), Listener.SILENT);
  }

  /** The id of the kind that takes some data, and that kind; none for a plain table. */
  public static Optional<Map.Entry<String, DataKind>> kind(
      Registry registry, Dataset data, Options options, Rules rules) {
    Optional<Map.Entry<String, DataKind>> found =
        rules.allowed(registry, DataKind.class).entrySet().stream()
            .filter(kind -> kind.getValue().takes(data, options))
            .findFirst();
    if (found.isEmpty() && !(data instanceof Table)) {
      throw new InputException(
          "No plugin takes %s; add the one that does, such as dkm-conv.", data.noun());
    }
    return found;
  }

  /**
   * The options, with all columns named for a kernel that takes columns and has been given none.
   */
  public static Options spelled(Factories factories, Options options) {
    return options
        .get(Option.KERNEL)
        .map(kernel -> options.with(Option.KERNEL, spelled(factories, kernel)))
        .orElse(options);
  }

  private static Spec spelled(Factories factories, Spec spec) {
    if (!WrittenKernels.parts(spec).isEmpty()) {
      return spec.with(
          "of", WrittenKernels.parts(spec).stream().map(part -> spelled(factories, part)).toList());
    }
    return factories.ids(ColumnKernel.class).contains(spec.id())
            && !factories.ids(Kernel.class).contains(spec.id())
        ? WrittenKernels.on(WrittenKernels.ALL, spec)
        : spec;
  }
}
