package dev.dkm.cli;

import dev.dkm.api.ModelInfo;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Models and scores in words and columns. */
final class Summary {
  private static final int COLUMNS_NAMED = 6;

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
    info.validation()
        .ifPresent(
            scores ->
                lines.add(
                    "Estimated on "
                        + scores.rows()
                        + " held-out rows: "
                        + words(scores, info.task())));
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

  static String words(Scores scores, Task task) {
    return task == Task.REGRESSION
        ? "the typical error (RMSE) is "
            + number(scores.get("rmse"))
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
            info.model() + (info.members() > 1 ? ", an ensemble of " + info.members() : "")));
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
}
