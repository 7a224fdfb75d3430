package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.engine.graph.Graphs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Training data with its preprocessing fitted.
 *
 * @param data the rows that have a target
 * @param columns how each column is read, in words
 */
public record TrainingData(Dataset data, Encoder encoder, Map<String, String> columns) {
  private static final int MOST_FEATURES = 20_000;
  private static final int FEWEST_ROWS = 10;

  /** Drops the rows without a target or a weight, and fits the preprocessing on the rest. */
  public static TrainingData of(
      Dataset given,
      Options options,
      @Nullable Likelihood likelihood,
      Rules rules,
      Listener listener) {
    Dataset all =
        ImageEncoding.under(
            rules.encoding(),
            Conventions.matched(
                Conventions.of(options).applied(given),
                options.get(Option.TARGET).orElse(List.of()),
                listener));
    List<String> names =
        all instanceof Images images
            ? targetNames(images, options)
            : targetNames((Table) all, options);
    if (all instanceof Table whole) {
      Doubts.aboutGaps(whole, listener);
    }
    Dataset data =
        weighted(
            labelled(
                limited(completed(all, names, options, likelihood), options),
                names,
                rules.encoding(),
                listener),
            options,
            listener);
    if (data.rows() < 2) {
      throw new InputException(
          "The data has %d rows with a %s; training needs at least 2.",
          data.rows(),
          all instanceof Images
              ? "label (put each class in a folder of its own, or give --labels)"
              : "target");
    }
    Table table = Encoder.labels(data);
    if (data instanceof Images images) {
      boolean classes =
          likelihood == null
              && options.get(Option.TASK).isEmpty()
              && names.size() == 1
              && areClasses(new ColumnText(table, names.get(0)), images.columns().isPresent());
      Targets targets =
          Targets.fit(
              table,
              names,
              classes ? options.with(Option.TASK, Task.CLASSIFICATION) : options,
              likelihood,
              rules,
              listener);
      List<SideInput> sides =
          SideColumns.fit(
              table,
              targets,
              images.columns().isPresent() ? options : options.without(Option.NOISE_COLUMN),
              likelihood);
      return new TrainingData(
          data,
          new Encoder(
              rules.encoding(),
              List.of(),
              images.shape(),
              ImageEncoding.scaling(rules.encoding(), images),
              targets,
              sides,
              Conventions.of(Options.DEFAULTS),
              Offered.UNKNOWN),
          Map.of(String.join(", ", names), describe(targets)));
    }
    boolean declared =
        likelihood == null
            && options.get(Option.TASK).isEmpty()
            && declared(table).containsAll(names);
    Targets targets =
        Targets.fit(
            table,
            names,
            declared ? options.with(Option.TASK, Task.CLASSIFICATION) : options,
            likelihood,
            rules,
            listener);
    if (table.rows() < FEWEST_ROWS) {
      listener.warning(
          "With "
              + table.rows()
              + " rows nothing can be held out to check the model, so its intervals and"
              + " probabilities are likely too sure; give it at least "
              + FEWEST_ROWS
              + ".");
    }
    return table(
        table,
        targets,
        SideColumns.fit(table, targets, options, likelihood),
        options,
        rules,
        listener);
  }

  /** How each column would be read as an input, when no target has been chosen. */
  public static Map<String, String> describe(Table table, Options options) {
    Map<String, String> columns = new LinkedHashMap<>();
    inputs(
        (Table) Conventions.of(options).applied(table),
        options,
        Map.of(),
        columns,
        Rules.CURRENT,
        Listener.SILENT);
    return columns;
  }

  /**
   * The rows in which any of these columns is filled; under edition 1 of the encoding, all of them.
   */
  static Dataset labelled(Dataset data, List<String> names, int encoding, Listener listener) {
    Table labels = Encoder.labels(data);
    List<ColumnText> columns = names.stream().map(name -> new ColumnText(labels, name)).toList();
    int[] kept =
        IntStream.range(0, data.rows())
            .filter(
                row ->
                    columns.stream().filter(column -> !column.label(row).isEmpty()).count()
                        >= (encoding > 1 ? 1 : names.size()))
            .toArray();
    if (kept.length == data.rows()) {
      return data;
    }
    return keeping(data, kept, "that have no target", listener);
  }

  /** The rows whose label is one of these classes. */
  public static Dataset withClasses(Dataset data, String name, List<String> classes) {
    ColumnText column = new ColumnText(Encoder.labels(data), name);
    Set<String> keys = classes.stream().map(ColumnText::key).collect(Collectors.toSet());
    return data.select(
        IntStream.range(0, data.rows())
            .filter(row -> keys.contains(ColumnText.key(column.label(row))))
            .toArray());
  }

  private static Dataset completed(
      Dataset data, List<String> targets, Options options, @Nullable Likelihood likelihood) {
    if (data instanceof Images
        && (options.get(Option.PRECOMPUTED).orElse(false)
            || options.get(Option.TIME_COLUMN).isPresent())) {
      throw new InputException(
          "--precomputed and --time-column need a table; drop them for images.");
    }
    if (!(data instanceof Table table) || !options.get(Option.PRECOMPUTED).orElse(false)) {
      return data;
    }
    Set<String> others = new HashSet<>(targets);
    others.addAll(options.get(Option.IGNORE).orElse(List.of()));
    options.get(Option.GROUP).ifPresent(others::add);
    SideColumns.named(options, likelihood)
        .forEach(side -> options.get(side.option()).ifPresent(others::add));
    return Precomputed.completed(
        table,
        table.columns().stream().map(Column::name).filter(name -> !others.contains(name)).toList());
  }

  /** The columns that the file itself says are categories. */
  private static List<String> declared(Table table) {
    return table.spelling().get(Option.CATEGORICAL).orElse(List.of());
  }

  private static Dataset keeping(Dataset data, int[] kept, String reason, Listener listener) {
    int first =
        IntStream.range(0, kept.length).filter(i -> kept[i] != i).findFirst().orElse(kept.length);
    listener.note(
        "Left out "
            + (data.rows() - kept.length)
            + " rows "
            + reason
            + Phrases.first(Encoder.labels(data), first)
            + ".");
    return data.select(kept);
  }

  private static Dataset limited(Dataset data, Options options) {
    int limit = options.get(Option.LIMIT).orElse(Integer.MAX_VALUE);
    // Folders of images are sorted by class, so the first ones would all be alike.
    return limit >= data.rows()
        ? data
        : data.select(
            IntStream.range(0, limit)
                .map(i -> data instanceof Images ? (int) ((long) i * data.rows() / limit) : i)
                .toArray());
  }

  private static Dataset weighted(Dataset data, Options options, Listener listener) {
    double[] weights =
        options
            .get(Option.WEIGHT_COLUMN)
            .map(name -> new ColumnText(Encoder.labels(data), name).numbers())
            .orElse(new double[0]);
    if (Arrays.stream(weights).noneMatch(weight -> weight == 0)) {
      return data;
    }
    int[] kept = IntStream.range(0, data.rows()).filter(row -> weights[row] != 0).toArray();
    return keeping(data, kept, "of weight 0", listener);
  }

  /** Images' whole numbers are classes; but a table of labels must number them from 0 or 1 on. */
  private static boolean areClasses(ColumnText labels, boolean fromTable) {
    ColumnText.Census census = labels.census();
    if (census.numbers() < census.filled()) {
      return !fromTable || !ColumnTyper.isMostly(census.numbers(), census);
    }
    double[] values = Arrays.stream(labels.numbers()).distinct().sorted().toArray();
    boolean numbered =
        (values[0] == 0 || values[0] == 1)
            && values[values.length - 1] - values[0] == values.length - 1
            && census.filled() >= 2 * values.length;
    return Arrays.stream(values).allMatch(value -> value % 1 == 0) && (!fromTable || numbered);
  }

  private static List<String> targetNames(Images images, Options options) {
    // An array's several targets are named y1, y2 and so on.
    List<String> numbered =
        images
            .columns()
            .map(table -> table.columns().stream().map(Column::name).toList())
            .filter(names -> names.stream().allMatch(name -> name.matches("y\\d+")))
            .orElse(List.of(ImageEncoding.LABEL));
    return options
        .get(Option.TARGET)
        .filter(names -> images.columns().isPresent())
        .orElse(numbered);
  }

  private static List<String> targetNames(Table table, Options options) {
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

  private static TrainingData table(
      Table table,
      Targets targets,
      List<SideInput> sides,
      Options options,
      Rules rules,
      Listener listener) {
    Map<String, String> roles = new HashMap<>();
    options.get(Option.GROUP).ifPresent(name -> roles.put(name, "groups the rows into folds"));
    sides.stream()
        .filter(side -> !side.column().isEmpty())
        .forEach(
            side ->
                roles.put(
                    side.column(),
                    switch (side.kind()) {
                      case DEVIATION -> "known measurement error";
                      case WEIGHT -> "weights the rows";
                      case NUMBER, FLAG -> "read by the likelihood";
                    }));
    targets.names().forEach(name -> roles.put(name, describe(targets)));
    Map<String, String> columns = new LinkedHashMap<>();
    List<InputColumn> inputs = inputs(table, options, roles, columns, rules, listener);
    int width = inputs.stream().mapToInt(InputColumn::width).sum();
    if (width == 0) {
      throw new InputException(
          "No column is left to predict from; run dkm inspect to see why each was left out.");
    }
    if (width > MOST_FEATURES) {
      throw new InputException(
          "The columns make %d features and the limit is %d; leave some out with --ignore.",
          width, MOST_FEATURES);
    }
    List<String> ignored = options.get(Option.IGNORE).orElse(List.of());
    Map<String, Integer> places = new HashMap<>();
    table.columns().stream()
        .map(Column::name)
        .filter(name -> !roles.containsKey(name) && !ignored.contains(name))
        .forEach(name -> places.put(name, places.size()));
    return new TrainingData(
        table,
        new Encoder(
            rules.encoding(),
            inputs,
            Shape.row(width),
            Scaling.NONE,
            targets,
            sides,
            Conventions.of(table.spelling()),
            new Offered(
                places.size(),
                inputs.stream().map(input -> Graphs.at(places, input.name())).toList(),
                false)),
        columns);
  }

  private static List<InputColumn> inputs(
      Table table,
      Options options,
      Map<String, String> given,
      Map<String, String> columns,
      Rules rules,
      Listener listener) {
    Map<String, String> roles = new HashMap<>(given);
    options
        .get(Option.IGNORE)
        .orElse(List.of())
        .forEach(name -> roles.putIfAbsent(name, "left out: --ignore"));
    List<String> categorical = options.get(Option.CATEGORICAL).orElse(List.of());
    Set<String> declared = Set.copyOf(declared(table));
    List<String> numeric = options.get(Option.NUMERIC).orElse(List.of());
    Stream.of(roles.keySet(), categorical, numeric)
        .flatMap(Collection::stream)
        .forEach(table::column);
    options.get(Option.TIME_COLUMN).ifPresent(table::column);
    KernelColumns kernel =
        KernelColumns.of(
            options,
            table.columns().stream()
                .map(Column::name)
                .filter(name -> !roles.containsKey(name))
                .toList());
    List<InputColumn> inputs = new ArrayList<>();
    for (Column column : table.columns()) {
      String name = column.name();
      if (roles.containsKey(name)) {
        columns.put(name, roles.get(name));
        continue;
      }
      ColumnTyper.Verdict verdict =
          new ColumnTyper(rules, kernel.used().contains(name), listener)
              .judge(
                  new ColumnText(table, name),
                  categorical.contains(name)
                      || (declared.contains(name) && !numeric.contains(name))
                      || kernel.categories().contains(name),
                  numeric.contains(name),
                  kernel.named().contains(name));
      verdict.input().ifPresent(inputs::add);
      columns.put(name, verdict.description());
      if (verdict.surprising()) {
        listener.note(
            "Column '"
                + name
                + "' is "
                + (verdict.input().isPresent() ? "read as " : "")
                + verdict.description()
                + ".");
      }
    }
    return inputs;
  }

  private static String describe(Targets targets) {
    return targets.task() == Task.REGRESSION
        ? "target: regression"
        : "target: classification into " + Phrases.list(targets.classes());
  }
}
