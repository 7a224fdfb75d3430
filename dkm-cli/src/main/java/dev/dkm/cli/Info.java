package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.core.Dkm;
import dev.dkm.files.Json;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "info", description = "Shows what a model is and where it came from.")
final class Info extends Action {
  @CommandLine.Parameters(paramLabel = "MODEL", description = "A model that dkm train saved.")
  Path file;

  @CommandLine.Option(
      names = "--json",
      description = "Print one JSON object; its input and stack can go into a config file.")
  boolean json;

  @Override
  void run(Dkm dkm, Console console) {
    Model model = dkm.load(file);
    ModelInfo info = model.info();
    int member = shown(model);
    Map<String, Double> hyperparameters = model.hyperparameters(member);
    Map<String, Double> objective = model.objective(member);
    if (!json) {
      Summary.print(out(), Summary.facts(info));
      Summary.scores(info).forEach(out()::println);
      String which =
          info.members() > 1 ? " (member " + (member + 1) + " of " + info.members() + ")" : "";
      print("Learned" + which, hyperparameters);
      print("Objective" + which, objective);
      return;
    }
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("model", info.model()));
    fields.put("task", info.task().toString());
    fields.put("members", info.members());
    fields.put("parts", info.parts());
    fields.put("learnedNoise", info.hasLearnedNoise());
    fields.put("targets", info.targets());
    fields.put("classes", info.classes());
    fields.put("inputs", info.inputs());
    info.imageShape()
        .ifPresent(
            shape ->
                fields.put("imageSize", List.of(shape.width(), shape.height(), shape.columns())));
    fields.put("input", info.layers().stream().findFirst().orElse(null));
    fields.put("stack", info.layers().stream().skip(1).toList());
    fields.put("likelihood", info.likelihood());
    info.validation().ifPresent(scores -> fields.put("validation", Summary.fields(scores)));
    fields.put("relevance", info.relevance());
    fields.put("hyperparameters", hyperparameters);
    fields.put("objective", objective);
    fields.put("provenance", info.provenance());
    out().println(Json.text(fields));
  }

  /**
   * The first member of the part with the largest share, among those that have learned anything to
   * show.
   */
  private static int shown(Model model) {
    int best = 0;
    double most = -1;
    int first = 0;
    for (ModelInfo.Part part : model.info().parts()) {
      if (part.share() > most && !model.hyperparameters(first).isEmpty()) {
        best = first;
        most = part.share();
      }
      first += part.members();
    }
    return best;
  }

  private void print(String title, Map<String, Double> values) {
    if (!values.isEmpty()) {
      out().println();
      out().println(title + ":");
      Summary.print(
          out(),
          values.entrySet().stream()
              .map(
                  entry ->
                      List.of(
                          "  " + entry.getKey(),
                          String.format(Locale.ROOT, "%.5g", entry.getValue())))
              .toList());
    }
  }
}
