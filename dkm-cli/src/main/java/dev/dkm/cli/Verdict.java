package dev.dkm.cli;

import dev.dkm.api.Estimate;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** For the report: how good a model is on some rows, in words and tables. */
record Verdict(ModelInfo info, Scores scores, Predictions predictions, List<Integer> rows) {
  private static final int WORST = 10;
  private static final int COLUMNS = 4;

  List<String> sentences() {
    Map<String, Double> guess = scores.baseline();
    if (info.task() == Task.CLASSIFICATION) {
      return List.of(
          "On these "
              + scores.rows()
              + " rows the model is right for "
              + Summary.percent(scores.get("accuracy"))
              + ". Always guessing the commonest class would be right for "
              + Summary.percent(guess.getOrDefault("accuracy", 0.0))
              + ".",
          "Its stated confidence is off by " + Summary.percent(scores.get("ece")) + " on average.");
    }
    double covered = scores.get("coverage90");
    double chance = 2 * Math.sqrt(0.9 * 0.1 / scores.rows()) + 0.02;
    return List.of(
        "On these "
            + scores.rows()
            + " rows the typical error (RMSE) is "
            + (scores.targets().size() > 1
                ? scores.targets().entrySet().stream()
                    .map(
                        target ->
                            Summary.number(target.getValue().getOrDefault("rmse", 0.0))
                                + " for "
                                + target.getKey())
                    .collect(Collectors.joining(", "))
                : Summary.number(scores.get("rmse"))
                    + Summary.rival(info, "always guessing the training mean")
                        .map(
                            rival ->
                                ". "
                                    + rival
                                    + " would be off by "
                                    + Summary.number(guess.getOrDefault("rmse", 0.0)))
                        .orElse(""))
            + ".",
        "The 90% intervals cover "
            + Summary.percent(covered)
            + " of the rows, so they "
            + (covered < 0.9 - chance
                ? "are too narrow here."
                : covered > 0.9 + chance
                    ? "are wider than these rows need, as is usual on rows that the model was"
                        + " trained on."
                    : "hold."));
  }

  /** A header, and the rows with the largest errors or the least likely labels. */
  List<List<String>> worst(Table table) {
    boolean classes = info.task() == Task.CLASSIFICATION;
    List<String> columns =
        info.relevance().keySet().stream().filter(table::has).limit(COLUMNS).toList();
    Map<Integer, Double> fit =
        rows.stream()
            .collect(
                Collectors.toMap(
                    row -> row,
                    row ->
                        classes
                            ? predictions.probabilities(row)[label(row)]
                            : -Math.abs(
                                predictions.actual(row, 0).orElseThrow()
                                    - predictions.estimate(row).mean())));
    List<List<String>> worst =
        new ArrayList<>(
            List.of(
                Stream.concat(
                        Stream.of(
                            "Row",
                            "Actual",
                            "Predicted",
                            classes ? "Chance of the actual" : "90% interval"),
                        columns.stream())
                    .toList()));
    rows.stream()
        .sorted(Comparator.comparing(row -> fit.getOrDefault(row, 0.0)))
        .limit(WORST)
        .forEach(
            row ->
                worst.add(
                    Stream.of(
                            Stream.of(table.place(row).replaceFirst(".*, ", "")),
                            classes
                                ? Stream.of(
                                    predictions.actualLabel(row).orElseThrow(),
                                    predictions.label(row),
                                    Summary.percent(fit.getOrDefault(row, 0.0)))
                                : numbers(row),
                            columns.stream().map(name -> table.column(name).text(row)))
                        .flatMap(cells -> cells)
                        .toList()));
    return worst;
  }

  /** For two classes: the ROC curve, and a table of thresholds. */
  Map<String, Object> thresholds() {
    double[] p = rows.stream().mapToDouble(row -> predictions.probabilities(row)[1]).toArray();
    int[] labels = rows.stream().mapToInt(this::label).toArray();
    double second = Math.max(1, IntStream.of(labels).sum());
    double first = Math.max(1, labels.length - IntStream.of(labels).sum());
    DoubleFunction<int[]> above =
        cut -> {
          int[] counts = new int[2];
          IntStream.range(0, p.length).filter(i -> p[i] >= cut).forEach(i -> counts[labels[i]]++);
          return counts;
        };
    double[] sorted = DoubleStream.of(p).sorted().toArray();
    List<List<String>> table =
        new ArrayList<>(
            List.of(List.of("Threshold", "Found", "False alarms", "Precision", "Accuracy")));
    for (int tenth = 1; tenth < 10; tenth++) {
      int[] n = above.apply(tenth / 10.0);
      table.add(
          List.of(
              "0." + tenth,
              Summary.percent(n[1] / second),
              Summary.percent(n[0] / first),
              n[0] + n[1] == 0 ? "" : Summary.percent((double) n[1] / (n[0] + n[1])),
              Summary.percent(
                  (n[1] + labels.length - IntStream.of(labels).sum() - n[0]) / (double) p.length)));
    }
    return Map.of(
        "name",
        info.targets().get(0) + " = " + info.classes().get(1),
        "table",
        table,
        "roc",
        IntStream.rangeClosed(0, 200)
            .mapToObj(
                i ->
                    above.apply(
                        i == 0 ? 2 : sorted[(int) ((sorted.length - 1L) * (200 - i) / 199)]))
            .map(n -> List.of(n[0] / first, n[1] / second))
            .toList());
  }

  private Stream<String> numbers(int row) {
    Estimate e = predictions.estimate(row);
    return Stream.of(
        Summary.number(predictions.actual(row, 0).orElseThrow()),
        Summary.number(e.mean()),
        Summary.number(e.quantile(0.05)) + " to " + Summary.number(e.quantile(0.95)));
  }

  private int label(int row) {
    return info.classes().indexOf(predictions.actualLabel(row).orElseThrow());
  }
}
