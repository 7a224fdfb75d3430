package dev.dkm.core.internal.preprocess;

import com.google.common.collect.Maps;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.api.internal.Phrases;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.ColumnKind;
import dev.dkm.api.spi.input.DataKind;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.input.InputColumn;
import dev.dkm.api.spi.input.TableRule;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.graph.Graphs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fits a run's preprocessing: its targets, side columns and inputs. For one data set. */
final class Preparation {
  private static final int MOST_FEATURES = 20_000;
  private static final String GROUPS = "groups the rows";

  private final Registry registry;

  private final Rules rules;
  private final Listener listener;
  private final @Nullable Likelihood likelihood;

  private Review review;

  /** The user's, and then also what the rules settle. */
  private Options options;

  /** What the columns that are no inputs are for, in words. */
  private final Map<String, String> roles = new HashMap<>();

  /** How each column is read, in words. */
  private final Map<String, String> described = new LinkedHashMap<>();

  Preparation(Registry registry, Options options, Rules rules, Listener listener) {
    this.registry = registry;
    this.options = options;
    this.rules = rules;
    this.listener = listener;
    this.review = Review.of(registry, rules, options);
    this.likelihood =
        options
            .get(Option.LIKELIHOOD)
            .map(spec -> registry.create(Likelihood.class, spec))
            .orElse(null);
    leaveOut();
  }

  TrainingData of(Dataset given, boolean needsInputs) {
    Optional<Map.Entry<String, DataKind>> found =
        TrainingData.kind(registry, given, options, rules);
    Optional<DataKind> kind = found.map(Map.Entry::getValue);
    Optional<Options> asTable = kind.flatMap(own -> own.asTable(given, options));
    boolean plain = kind.isEmpty() || asTable.isPresent();
    if (asTable.isPresent()) {
      options = asTable.get();
      review = Review.of(registry, rules, options);
      leaveOut();
    }
    Dataset all =
        Conventions.matched(
            Conventions.of(options).applied(given),
            options.get(Option.TARGET).orElse(List.of()),
            listener);
    List<String> names =
        kind.flatMap(own -> own.targets(all, options)).orElseGet(() -> targetNames(all.table()));

    Dataset offered =
        kind.filter(own -> !plain)
            .map(own -> own.prepare(all, options, others(names), rules.encoding()))
            .orElseGet(() -> reviewed(all.table(), names));
    Dataset data = RowFilters.usable(offered, names, options, rules.encoding(), listener);
    if (data.rows() < 2) {
      throw new InputException(
          "The data has %d rows with a target; training needs at least 2.", data.rows());
    }
    Table table = data.table();
    Targets targets = targets(data, names, kind);
    List<SideInput> sides = SideColumns.fit(table, targets, options, likelihood);
    List<Double> balance = List.of();
    if (rules.encoding() > 2) {
      // Weights for the classes would make the probabilities untrue.
      balance = sides.stream().flatMap(side -> side.classFactors().stream()).toList();
      if (!balance.isEmpty()) {
        sides = SideColumns.fit(table, targets, options.without(Option.BALANCE), likelihood);
      }
      options.get(Option.GROUP).filter(name -> plain).map(SideInput::group).ifPresent(sides::add);
    }
    targets = targets.with(Answers.of(names, options, balance));
    Encoding encoding =
        kind.map(own -> own.fit(data, options, rules.encoding())).orElse(Inputs.PLAIN_TABLE);
    Optional<String> id = found.map(Map.Entry::getKey);
    if (encoding.shape().isPresent()) {
      return new TrainingData(
          data,
          Optional.empty(),
          new Encoder(
              rules.encoding(),
              new Inputs(id, encoding, List.of(), List.of()),
              targets,
              sides,
              Conventions.of(
                  options
                      .without(Option.MISSING)
                      .without(Option.NOT_MISSING)
                      .without(Option.DECIMAL)),
              InputPlaces.UNKNOWN,
              Review.NONE),
          Map.of(String.join(", ", names), describe(targets)),
          List.of());
    }
    assignRoles(targets, sides);
    Inputs inputs = inputs(table, id, encoding);
    if (needsInputs) {
      check(inputs);
    }
    Map<String, Integer> places = new HashMap<>();
    free(table).forEach(name -> places.put(name, places.size()));
    return new TrainingData(
        data,
        RowFilters.unlabelled(RowFilters.limited(offered, options), names),
        new Encoder(
            rules.encoding(),
            inputs,
            targets,
            sides,
            Conventions.of(
                    options
                        .get(Option.READER)
                        .map(reader -> table.spelling().with(Option.READER, reader))
                        .orElse(table.spelling()))
                .keeping(table),
            new InputPlaces(
                places.size(),
                inputs.names().stream().map(name -> Graphs.at(places, name)).toList(),
                false),
            !plain ? Review.NONE : new Review(review.rules(), constants(table, inputs), Map.of())),
        described,
        review.each(registry).toList());
  }

  Map<String, String> describe(Table table) {
    inputs(
        reviewed(Conventions.of(options).applied(table).table(), List.of()),
        Optional.empty(),
        Inputs.PLAIN_TABLE);
    return described;
  }

  Table screened(Table given, List<String> targets) {
    targets.forEach(given::column);
    review = review.overruled(registry, asCase(given, targets, options));
    return review.screened(registry, given, rows -> asCase(rows, targets, options));
  }

  private TableRule.Case asCase(Table table, List<String> targets, Options known) {
    Set<String> others = others(targets);
    return new TableRule.Case(
        TableRule.Purpose.TRAINING,
        table,
        targets,
        table.columns().stream().map(Column::name).filter(name -> !others.contains(name)).toList(),
        known,
        Optional.empty(),
        listener);
  }

  /** The table as the rules find that it is meant. They also settle options. */
  private Table reviewed(Table given, List<String> targets) {
    Table table = screened(given, targets);
    options = review.settled(registry, options, known -> asCase(table, targets, known));
    options.get(Option.GROUP).ifPresent(name -> roles.put(name, GROUPS));
    leaveOut();
    return Conventions.of(options).applied(table).table();
  }

  private void leaveOut() {
    options
        .get(Option.IGNORE)
        .orElse(List.of())
        .forEach(name -> roles.putIfAbsent(name, "left out: --ignore"));
  }

  private Map<String, String> constants(Table table, Inputs inputs) {
    Set<String> kept = Set.copyOf(inputs.names());
    Map<String, String> constants = new TreeMap<>();
    free(table).stream()
        .filter(name -> rules.encoding() > 2 && !kept.contains(name))
        .map(name -> new ColumnText(table, name))
        .filter(
            cells ->
                IntStream.range(1, table.rows())
                    .allMatch(row -> Review.value(cells, row).equals(Review.value(cells, 0))))
        .forEach(cells -> constants.put(cells.name(), Review.value(cells, 0)));
    return constants;
  }

  private List<String> targetNames(Table table) {
    // Arrays name their targets y, or y1, y2 and so on, beside x1, x2 and so on.
    List<String> others =
        table.columns().stream().map(Column::name).filter(name -> !name.matches("x\\d+")).toList();
    List<String> names =
        options
            .get(Option.TARGET)
            .orElse(others.stream().allMatch(name -> name.matches("y\\d*")) ? others : List.of());
    if (names.isEmpty()) {
      throw new InputException(
          "Say which column to predict with --target; the columns are %s.",
          Phrases.list(table.columns().stream().map(Column::name).toList()));
    }
    return names.stream().distinct().toList();
  }

  /** The columns that are no inputs. */
  private Set<String> others(List<String> targets) {
    Set<String> others = new HashSet<>(targets);
    others.addAll(roles.keySet());
    options.get(Option.GROUP).ifPresent(others::add);
    SideColumns.named(options, likelihood)
        .forEach(side -> options.get(side.option()).ifPresent(others::add));
    return others;
  }

  /**
   * Where the user has implied no task, the kind of data may know it, or the file may declare its
   * targets to be categories.
   */
  private Targets targets(Dataset data, List<String> names, Optional<DataKind> kind) {
    Table table = data.table();
    Optional<Task> known =
        options.hasAny(Option.TASK, Option.LIKELIHOOD)
            ? Optional.empty()
            : kind.flatMap(own -> own.task(data, names))
                .or(
                    () ->
                        table
                            .spelling()
                            .get(Option.CATEGORICAL)
                            .filter(declared -> declared.containsAll(names))
                            .map(declared -> Task.CLASSIFICATION));
    return Targets.fit(
        table,
        names,
        known.map(task -> options.with(Option.TASK, task)).orElse(options),
        likelihood,
        rules,
        listener);
  }

  private void assignRoles(Targets targets, List<SideInput> sides) {

    sides.stream()
        .filter(side -> !side.column().isEmpty())
        .forEach(
            side ->
                roles.put(
                    side.column(),
                    switch (side.kind()) {
                      case DEVIATION -> "known measurement error";
                      case WEIGHT -> "weights the rows";
                      case NUMBER, FLAG, BOUND -> "read by the likelihood";
                    }));
    options.get(Option.GROUP).ifPresent(name -> roles.put(name, GROUPS));
    targets.names().forEach(name -> roles.put(name, describe(targets)));
  }

  private Inputs inputs(Table table, Optional<String> id, Encoding encoding) {
    roles.keySet().forEach(table::column);
    ColumnTyper typer = new ColumnTyper(table, options, registry, rules, listener);
    encoding.kernel().ifPresent(kernel -> typer.keep(free(table)));
    WrittenKernels.in(TrainingData.spelled(registry, options))
        .ifPresent(kernel -> typer.follow(kernel, free(table), registry));
    Map<String, Map.Entry<String, ColumnKind.Verdict>> all = Maps.toMap(free(table), typer::fit);
    if (all.values().stream().allMatch(typed -> typed.getValue().column().isEmpty())) {
      typer.spare(free(table));
      all = Maps.toMap(free(table), typer::fit);
    }
    List<String> kinds = new ArrayList<>();
    List<InputColumn> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      String name = column.name();
      if (roles.containsKey(name)) {
        described.put(name, roles.get(name));
        continue;
      }
      Map.Entry<String, ColumnKind.Verdict> typed = Graphs.at(all, name);
      ColumnKind.Verdict verdict = typed.getValue();
      verdict
          .column()
          .ifPresent(
              input -> {
                kinds.add(typed.getKey());
                columns.add(input);
              });
      described.put(name, verdict.description());
      if (verdict.surprising()) {
        listener.note(
            "Column '"
                + name
                + "' is "
                + (verdict.column().isPresent() ? "read as " : "")
                + verdict.description()
                + ".");
      }
    }
    return new Inputs(id, encoding, kinds, columns);
  }

  private List<String> free(Table table) {
    return table.columns().stream()
        .map(Column::name)
        .filter(name -> !roles.containsKey(name))
        .toList();
  }

  private void check(Inputs inputs) {
    int width = inputs.shape().size();
    if (width == 0) {
      throw new InputException(
          "No column is left to predict from; give the table one that varies. %s",
          described.entrySet().stream()
              .limit(8)
              .map(column -> "'" + column.getKey() + "' is " + column.getValue() + ".")
              .collect(Collectors.joining(" ")));
    }
    if (width > MOST_FEATURES) {
      throw new InputException(
          "The columns make %d features and the limit is %d; leave some out with --ignore.",
          width, MOST_FEATURES);
    }
  }

  private static String describe(Targets targets) {
    return targets.task() == Task.REGRESSION
        ? "target: regression"
        : "target: classification into " + Phrases.list(targets.classes());
  }
}
