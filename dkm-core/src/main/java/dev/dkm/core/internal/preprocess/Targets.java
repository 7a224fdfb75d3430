package dev.dkm.core.internal.preprocess;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Task;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Scaling;
import dev.dkm.api.data.Table;
import dev.dkm.api.internal.Phrases;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.ScalarLikelihood.Support;
import dev.dkm.engine.graph.Graphs;
import dev.dkm.files.format.EncoderEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How targets become the numbers that a model trains on.
 *
 * @param classes as the training data spelled them; empty for regression
 * @param scalings one for each regression target, applied after any logarithm
 * @param support REAL, unless only counts, positive numbers or shares are valid
 * @param usual in training, each target's mean and sd in its own units, or each class's share as a
 *     mean; none in format 1
 */
public record Targets(
    List<String> names,
    List<String> classes,
    List<Scaling> scalings,
    boolean log,
    Support support,
    List<Scaling> usual,
    Answers answers) {

  /** The sd given to a constant target, relative to its size. */
  private static final double CONSTANT_SD = 1e-9;

  /**
   * How much wider than its bulk a target may be before a robust likelihood is scaled to the bulk.
   */
  private static final double WIDEST = 3;

  static Targets of(EncoderEntry.TargetsEntry entry) {
    return new Targets(
        entry.names(),
        entry.classes(),
        entry.scalings().stream().map(Targets::scaling).toList(),
        entry.log(),
        entry.counts()
            ? Support.COUNTS
            : entry.support().isEmpty() ? Support.REAL : Support.valueOf(entry.support()),
        entry.usual().stream().map(Targets::scaling).toList(),
        new Answers(entry.floors(), entry.ceilings(), entry.balance()));
  }

  EncoderEntry.TargetsEntry toEntry() {
    return new EncoderEntry.TargetsEntry(
        names,
        classes,
        scalings.stream().map(Targets::entry).toList(),
        log,
        counts(),
        counts() || support == Support.REAL ? "" : support.name(),
        usual.stream().map(Targets::entry).toList(),
        answers.floors(),
        answers.ceilings(),
        answers.balance());
  }

  public Targets with(Answers others) {
    return new Targets(names, classes, scalings, log, support, usual, others);
  }

  /** A regression's target in its own units. */
  public double decode(int target, double value) {
    double plain = scalings.get(target).decode(value);
    return log ? Math.exp(plain) : plain;
  }

  public boolean counts() {
    return support == Support.COUNTS;
  }

  public Task task() {
    return classes.isEmpty() ? Task.REGRESSION : Task.CLASSIFICATION;
  }

  /** Whether a model with these targets can go on training on others' rows. */
  boolean covers(Targets other) {
    return names.equals(other.names)
        && classes.equals(other.classes)
        && log == other.log
        && support == other.support;
  }

  public int outputs() {
    return classes.isEmpty() ? names.size() : classes.size();
  }

  /**
   * Fits on a table in which every row has a target.
   *
   * @param likelihood the user's choice, which also implies the task
   */
  static Targets fit(
      Table table,
      List<String> names,
      Options options,
      @Nullable Likelihood likelihood,
      Rules rules,
      Listener listener) {
    Support support =
        likelihood instanceof ScalarLikelihood scalar ? scalar.support() : Support.BINARY;
    Optional<Task> implied =
        Optional.ofNullable(likelihood)
            .map(given -> support.isClass() ? Task.CLASSIFICATION : Task.REGRESSION);
    boolean log = options.get(Option.LOG_TARGET).orElse(false);
    boolean measured = log || options.get(Option.NOISE_COLUMN).isPresent();
    ColumnText first = new ColumnText(table, names.get(0));
    Task task =
        options
            .get(Option.TASK)
            .or(() -> implied)
            .orElseGet(() -> measured || names.size() > 1 ? Task.REGRESSION : infer(first));
    if (implied.filter(other -> other != task).isPresent()) {
      throw new InputException(
          "That likelihood is for %s, not %s; change --likelihood or --task.", implied.get(), task);
    }
    if (measured
        && (task != Task.REGRESSION || (likelihood != null && !likelihood.isConjugate()))) {
      throw new InputException(
          "--log-target and --noise-column need regression with the gaussian likelihood; drop one"
              + " or the other.");
    }
    if (task == Task.CLASSIFICATION) {
      List<String> classes =
          ClassLabels.of(
              first, names, likelihood instanceof ScalarLikelihood ? support : null, options);

      Map<String, Long> sizes =
          first.labels().collect(Collectors.groupingBy(ColumnText::key, Collectors.counting()));
      List<String> single =
          classes.stream().filter(label -> Graphs.at(sizes, ColumnText.key(label)) == 1).toList();
      if (!single.isEmpty()) {
        listener.warning(
            "Only one row has the class "
                + Phrases.list(single)
                + ", which is too few to learn it well.");
      }
      return new Targets(
          names,
          classes,
          List.of(),
          false,
          Support.REAL,
          classes.stream()
              .map(
                  label ->
                      new Scaling(
                          (double) Graphs.at(sizes, ColumnText.key(label)) / table.rows(), 0))
              .toList(),
          Answers.PLAIN);
    }
    boolean unscaled = likelihood != null && support != Support.REAL;
    Support valid = unscaled && support != Support.UNSCALED ? support : Support.REAL;
    Targets raw =
        new Targets(
            names,
            List.of(),
            Collections.nCopies(names.size(), Scaling.NONE),
            log,
            valid,
            List.of(),
            Answers.PLAIN);
    boolean gaussian = likelihood == null || likelihood.isConjugate();
    List<Scaling> scalings = new ArrayList<>();
    for (int target = 0; target < names.size(); target++) {
      double[] values = raw.encode(table, target);
      String name = "The target '" + names.get(target) + "' ";
      if (Arrays.stream(values).allMatch(Double::isNaN)) {
        throw new InputException(
            "%sis empty in every row; fill it, or drop it from --target.", name);
      }
      scalings.add(
          unscaled
              ? Scaling.NONE
              : scaling(name, values, !gaussian && rules.encoding() > 1, listener));
    }
    return new Targets(
        names,
        List.of(),
        List.copyOf(scalings),
        log,
        valid,
        names.stream().map(name -> Scaling.of(new ColumnText(table, name).numbers())).toList(),
        Answers.PLAIN);
  }

  private static Scaling scaling(String name, double[] values, boolean robust, Listener listener) {
    Scaling scaling = Scaling.of(values);
    if (scaling.sd() == 0) {
      listener.warning(name + "is the same in every row, so the model predicts that constant.");
      return new Scaling(
          scaling.mean(), CONSTANT_SD * (scaling.mean() == 0 ? 1 : Math.abs(scaling.mean())));
    }
    Scaling bulk = robust ? Scaling.ofBulk(values) : scaling;
    return bulk.sd() > 0 && scaling.sd() > WIDEST * bulk.sd() ? bulk : scaling;
  }

  /** A target in the model's units, or the classes' indices; NaN for a gap. */
  double[] encode(Table table, int target) {
    ColumnText column = new ColumnText(table, names.get(target));
    if (task() == Task.CLASSIFICATION) {
      return indices(column);
    }
    double[] values = column.numbers();
    for (int row = 0; row < values.length; row++) {
      if (log && values[row] <= 0) {
        throw column.wrong(row, "positive, as --log-target needs");
      }
      if (counts() && (values[row] < 0 || values[row] % 1 > 0)) {
        throw column.wrong(row, "a count, as this likelihood needs");
      }
      if ((support == Support.POSITIVE || support == Support.UNIT)
          && (values[row] <= 0 || (support == Support.UNIT && values[row] >= 1))) {
        throw column.wrong(
            row,
            (support == Support.UNIT ? "strictly between 0 and 1" : "positive")
                + ", as this likelihood needs; for values at a limit use censored-gaussian");
      }
      values[row] = scalings.get(target).encode(log ? Math.log(values[row]) : values[row]);
    }
    return values;
  }

  private double[] indices(ColumnText column) {
    Map<String, Integer> index = new HashMap<>();
    classes.forEach(label -> index.put(ColumnText.key(label), index.size()));
    Map<String, List<String>> alike =
        classes.stream().collect(Collectors.groupingBy(ColumnText::loose));
    column
        .labels()
        .distinct()
        .filter(label -> alike.getOrDefault(ColumnText.loose(label), List.of()).size() == 1)
        .forEach(
            label ->
                index.putIfAbsent(
                    ColumnText.key(label),
                    classes.indexOf(Graphs.at(alike, ColumnText.loose(label)).get(0))));
    List<String> unknown =
        column
            .labels()
            .filter(label -> !label.isEmpty() && !index.containsKey(ColumnText.key(label)))
            .distinct()
            .toList();
    if (!unknown.isEmpty()) {
      throw new InputException(
          "The data has labels that training never saw: %s. The model knows %s; respell the labels"
              + " to match.",
          Phrases.list(unknown), Phrases.list(classes));
    }
    return column
        .labels()
        .mapToDouble(
            label -> label.isEmpty() ? Double.NaN : Graphs.at(index, ColumnText.key(label)))
        .toArray();
  }

  /** Text, two whole numbers, or the well-used codes 0 to k - 1 for k up to 10, are classes. */
  private static Task infer(ColumnText column) {
    ColumnText.Census census = column.census();
    if (census.numbers() < census.filled()) {
      // Mostly numbers, many or fractional, is a measurement with faulty cells, which reading will
      // name.
      boolean faulty =
          census.numbers() > census.filled() / 2
              && (column.labels().distinct().count() > 10
                  || column
                      .labels()
                      .anyMatch(label -> Math.abs(Cells.number(label, false)) % 1 > 0));
      return faulty ? Task.REGRESSION : Task.CLASSIFICATION;
    }
    double[] values = Arrays.stream(column.numbers()).distinct().limit(11).sorted().toArray();
    boolean codes =
        values.length <= 10
            && values[0] == 0
            && values[values.length - 1] == values.length - 1
            && census.filled() >= 5 * values.length;
    return Arrays.stream(values).allMatch(value -> value % 1 == 0)
            && (values.length == 2 || (values.length > 2 && codes))
        ? Task.CLASSIFICATION
        : Task.REGRESSION;
  }

  private static Scaling scaling(EncoderEntry.ScalingEntry entry) {
    return new Scaling(entry.mean(), entry.sd());
  }

  private static EncoderEntry.ScalingEntry entry(Scaling scaling) {
    return new EncoderEntry.ScalingEntry(scaling.mean(), scaling.sd());
  }
}
