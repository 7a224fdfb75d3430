package dev.dkm.cli;

import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Models and scores in words and columns. */
final class Summary {
  private static final int COLUMNS_NAMED = 6;

  /** The share of guessing's error from which on a model has learned nothing. */
  private static final double NO_BETTER = 0.99;

  /**
   * A gain is within chance below this many standard errors. It is more than two, since a model is
   * the best of several.
   */
  private static final double CHANCE = 2.5;

  /**
   * Below this, an error has a bound beside it. The intervals benchmark shows how often that holds.
   */
  private static final int FEW_ROWS = 100;

  private Summary() {}

  static String number(double value) {
    return String.format(Locale.ROOT, "%.4g", value);
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  static String size(Shape image) {
    return image.width()
        + "x"
        + image.height()
        + " pixels with "
        + image.columns()
        + (image.columns() == 1 ? " channel" : " channels");
  }

  static Map<String, Object> fields(Scores scores) {
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("rows", scores.rows()));
    fields.putAll(scores.metrics());
    return fields;
  }

  /** What the held-out rows say of a model, and the columns that matter. */
  static List<String> scores(ModelInfo info) {
    List<String> lines = new ArrayList<>();
    if (info.model().equals("auto")) {
      lines.add(
          "The model is "
              + blend(info)
              + (info.hasLearnedNoise() ? "; its noise varies with the inputs." : "."));
    } else if (info.parts().stream().anyMatch(ModelInfo.Part::holdsRows)) {
      lines.add("The model keeps the training rows.");
    }
    info.validation()
        .ifPresent(
            scores -> {
              lines.add(
                  "Estimated on "
                      + scores.rows()
                      + (isOfSeries(info) ? " forecasts of the latest points:" : " held-out rows:")
                      + (scores.targets().isEmpty() ? " " + words(scores, info.task()) : ""));
              if (scores.targets().isEmpty()) {
                guessing(info, scores).ifPresent(lines::add);
              }
              scores
                  .targets()
                  .forEach(
                      (target, metrics) -> {
                        Scores own = new Scores(scores.rows(), metrics);
                        lines.add(
                            "  For "
                                + target
                                + ", "
                                + words(own, info.task())
                                + " "
                                + guessing(info, own).orElse(""));
                      });
            });
    if (!info.relevance().isEmpty()) {
      lines.add(
          "Columns that matter: "
              + info.relevance().entrySet().stream()
                  .limit(COLUMNS_NAMED)
                  .map(entry -> entry.getKey() + " " + percent(entry.getValue()))
                  .collect(Collectors.joining(", "))
              + ".");
    }
    return lines;
  }

  private static String blend(ModelInfo info) {
    List<ModelInfo.Part> parts = info.parts();
    return parts.size() == 1
        ? kind(parts.get(0)) + "; held-out rows gave nothing else a share"
        : "a blend of "
            + parts.stream()
                .map(part -> kind(part) + " (" + Math.round(100 * part.share()) + "%)")
                .collect(Collectors.joining(", "))
                .replaceFirst(", ([^,]*)$", " and $1");
  }

  private static String kind(ModelInfo.Part part) {
    String kind =
        switch (part.model()) {
          case "full-rank" -> "a full-rank kernel machine";
          case "gp" ->
              part.holdsRows()
                  ? "an exact Gaussian process"
                  : "a Gaussian process on inducing points";
          case "sparse", "exact", "conv", "signal" -> "a deep kernel machine";
          case "graph" -> "a deep kernel machine on the graph";
          case "graph-gp" -> "a Gaussian process on smoothed features";
          case "neighbours" -> "boosted trees on the neighbours' means";
          case "boosting" -> "boosted trees";
          case "linear" -> "a linear model";
          default -> "the learner '" + part.model() + "'";
        };
    return part.holdsRows() ? kind + " that keeps the training rows" : kind;
  }

  /** Models of format version 1 lack these scores. */
  private static Optional<String> guessing(ModelInfo info, Scores scores) {
    Map<String, Double> metrics = scores.metrics();
    if (metrics.containsKey("baselineRmse")) {
      // Series on different scales are compared by MASE.
      boolean scaled = metrics.getOrDefault("baselineMase", 0.0) > 0;
      double ratio =
          scaled
              ? scores.get("mase") / scores.get("baselineMase")
              : scores.get("rmse") / scores.get("baselineRmse");
      return rival(info, "always guessing the mean")
          .map(
              rival ->
                  rival
                      + " would be off by "
                      + number(scores.get("baselineRmse"))
                      + (scaled
                          ? ". Its scaled error (MASE) is "
                              + number(scores.get("baselineMase"))
                              + " and the model's is "
                              + number(scores.get("mase"))
                          : "")
                      + (ratio < NO_BETTER
                          ? ", so the model removes "
                              + percent(1 - ratio)
                              + " of that error"
                              + end(-scores.rows() * 2 * Math.log(ratio))
                          : ", so the model is no better than that."));
    }
    return Optional.ofNullable(metrics.get("baselineAccuracy"))
        .map(
            guessed ->
                "Always guessing the commonest class would be right for "
                    + percent(guessed)
                    + (1 - scores.get("accuracy") < NO_BETTER * (1 - guessed)
                        ? end(
                            scores.rows()
                                * Math.pow(scores.get("accuracy") - guessed, 2)
                                / (guessed * (1 - guessed)))
                        : ", so the model's labels are no better than that."));
  }

  /**
   * What a regression is compared with, to begin a sentence. The mean says nothing of a time
   * series.
   */
  static Optional<String> rival(ModelInfo info, String usual) {
    return info.baseline()
        .or(() -> Optional.of(usual).filter(mean -> !info.options().hasAny(Option.TIME_COLUMN)))
        .map(name -> Character.toUpperCase(name.charAt(0)) + name.substring(1));
  }

  /** Ends a sentence about a gain, given the square of its standard errors. */
  private static String end(double square) {
    return square < CHANCE * CHANCE ? "; on so few rows, that gain is within chance." : ".";
  }

  static String words(Scores scores, Task task) {
    return task == Task.REGRESSION
        ? "the typical error (RMSE) is "
            + number(scores.get("rmse"))
            + (scores.rows() < FEW_ROWS
                ? " (on so few rows, it may well be up to "
                    + number(scores.get("rmse") * (1 + 3 / Math.sqrt(scores.rows())))
                    + ")"
                : "")
            + ", and 90% intervals cover "
            + percent(scores.get("coverage90"))
            + "."
        : "accuracy is "
            + percent(scores.get("accuracy"))
            + ", and stated confidence is off by "
            + percent(scores.get("ece"))
            + " on average.";
  }

  /** Names and values that describe a model. */
  static List<List<String>> facts(ModelInfo info) {
    List<List<String>> facts = new ArrayList<>();
    facts.add(
        List.of(
            "model",
            info.model()
                + (info.members() > 1 && !info.model().equals("auto")
                    ? ", an ensemble of " + info.members()
                    : "")));
    facts.add(
        List.of(
            "task",
            info.task()
                + " of "
                + String.join(", ", info.targets())
                + (info.classes().isEmpty() ? "" : " into " + String.join(", ", info.classes()))));
    facts.add(
        List.of(
            "inputs",
            info.imageShape().map(Summary::size).orElse(String.join(", ", info.inputs()))));
    facts.add(
        List.of("layers", info.layers().stream().map(Spec::id).collect(Collectors.joining(", "))));
    facts.add(List.of("likelihood", info.likelihood().toString()));
    info.provenance().forEach((name, value) -> facts.add(List.of(name, value)));
    return facts;
  }

  /** Prints rows with their columns aligned. */
  static void print(PrintWriter out, List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(j -> rows.stream().mapToInt(row -> row.get(j).length()).max().orElse(0))
            .toArray();
    for (List<String> row : rows) {
      out.println(
          IntStream.range(0, widths.length)
              .mapToObj(j -> row.get(j) + " ".repeat(widths[j] - row.get(j).length()))
              .collect(Collectors.joining("  "))
              .stripTrailing());
    }
    out.flush();
  }

  /** Whether the model forecasts from the series that it holds. */
  static boolean isOfSeries(ModelInfo info) {
    return info.model().equals("structural");
  }
}
