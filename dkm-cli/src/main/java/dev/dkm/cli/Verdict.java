package dev.dkm.cli;

import dev.dkm.api.Estimate;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** For the report: how good a model is on some rows, in words and tables. */
record Verdict(ModelInfo info, Scores scores, Predictions predictions, List<Integer> rows) {
  private static final int WORST = 10;
  private static final int COLUMNS = 4;

  /** A class is rare with under this much of an even share. */
  private static final double RARE = 0.5;

  List<String> sentences(boolean trainedOn) {
    List<String> sentences = new ArrayList<>(findings());
    if (trainedOn) {
      sentences.add(
          1,
          "It was trained on these rows, so expect worse on new ones."
              + info.validation()
                  .filter(held -> held.targets().isEmpty())
                  .map(
                      held ->
                          " On rows that training held out, " + Summary.words(held, info.task()))
                  .orElse(""));
    }
    return sentences;
  }

  private List<String> findings() {
    Map<String, Double> guess = scores.baseline();
    if (info.task() == Task.CLASSIFICATION) {
      return List.of(
          opening(),
          "Always guessing the commonest class would be right for "
              + Summary.percent(guess.getOrDefault("accuracy", 0.0))
              + ". The model's stated confidence is off by "
              + Summary.percent(scores.get("ece"))
              + " on average.");
    }
    double covered = scores.get("coverage90");
    double chance = 2 * Math.sqrt(0.9 * 0.1 / scores.rows()) + 0.02;
    int worst = rows.stream().max(Comparator.comparingDouble(this::error)).orElseThrow();
    return List.of(
        "On these "
            + scores.rows()
            + " rows the model is typically off by "
            + (scores.targets().size() > 1
                ? scores.targets().entrySet().stream()
                        .map(
                            target ->
                                Summary.number(target.getValue().getOrDefault("rmse", 0.0))
                                    + " for "
                                    + target.getKey())
                        .collect(Collectors.joining(", "))
                    + "."
                : Summary.number(scores.get("rmse"))
                    + ", and at worst by "
                    + Summary.number(error(worst))
                    + ", where "
                    + info.targets().get(0)
                    + " is "
                    + Summary.number(predictions.actual(worst, 0).orElseThrow())
                    + "."),
        "That is the root of the mean squared error (RMSE). "
            + Summary.rival(info, "always guessing the training mean")
                .filter(rival -> scores.targets().size() <= 1)
                .map(
                    rival ->
                        rival
                            + " would be off by "
                            + Summary.number(guess.getOrDefault("rmse", 0.0))
                            + ". ")
                .orElse("")
            + "The 90% intervals cover "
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
                    row -> classes ? predictions.probabilities(row)[label(row)] : -error(row)));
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

  /**
   * Accuracy says little of a rare class, so that comes first. Otherwise it names the class that is
   * missed most.
   */
  private String opening() {
    List<String> classes = info.classes();
    int[] sizes = new int[classes.size()];
    int[] missed = new int[classes.size()];
    int[] alarms = new int[classes.size()];
    for (int row : rows) {
      int said = classes.indexOf(predictions.label(row));
      sizes[label(row)]++;
      missed[label(row)] += said == label(row) ? 0 : 1;
      alarms[said] += said == label(row) ? 0 : 1;
    }
    List<Integer> present =
        IntStream.range(0, sizes.length).filter(c -> sizes[c] > 0).boxed().toList();
    Comparator<Integer> byMisses = Comparator.comparingDouble(c -> (double) missed[c] / sizes[c]);
    String right =
        "right for "
            + Summary.percent(1 - (double) IntStream.of(missed).sum() / rows.size())
            + " of these "
            + rows.size()
            + " rows";
    int worst = Collections.max(present, byMisses);
    return present.stream()
        .filter(c -> sizes[c] < RARE * rows.size() / present.size())
        .max(byMisses.thenComparing(c -> -sizes[c]))
        .map(
            rare ->
                "The model misses "
                    + missed[rare]
                    + " of the "
                    + sizes[rare]
                    + " rows of the rare class '"
                    + classes.get(rare)
                    + "', takes "
                    + alarms[rare]
                    + (alarms[rare] == 1 ? " other" : " others")
                    + " for it, and is "
                    + right
                    + ".")
        .orElse(
            "The model is "
                + right
                + (missed[worst] == 0
                    ? "."
                    : ", and does worst on '"
                        + classes.get(worst)
                        + "', where it misses "
                        + missed[worst]
                        + " of "
                        + sizes[worst]
                        + "."));
  }

  private double error(int row) {
    return Math.abs(predictions.actual(row, 0).orElseThrow() - predictions.estimate(row).mean());
  }
}
