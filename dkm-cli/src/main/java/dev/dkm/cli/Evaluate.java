package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.core.Dkm;
import dev.dkm.files.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "evaluate", description = "Scores a model on labelled data.")
final class Evaluate extends ModelAction {
  @CommandLine.Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  void run(Dkm dkm, Console console) {
    Model model = dkm.load(file);
    Options options = optionsFor(model);
    Scores scores = model.evaluate(dkm.read(data, options, console), options, console);
    Map<String, Object> fields = Summary.fields(scores);
    if (json) {
      if (!scores.classes().isEmpty()) {
        fields.put("classes", scores.classes());
      }
      fields.put("baseline", scores.baseline());
      if (!scores.targets().isEmpty()) {
        fields.put("targets", scores.targets());
      }
      out().println(Json.text(fields));
      return;
    }
    if (scores.targets().size() > 1) {
      // An error has its own target's units.
      fields.keySet().retainAll(List.of("rows", "logLikelihood"));
    }
    Summary.print(
        out(),
        fields.entrySet().stream()
            .map(
                field ->
                    List.of(
                        field.getKey(),
                        field.getValue() instanceof Double value
                            ? Summary.number(value)
                            : field.getValue().toString()))
            .toList());
    if (scores.targets().size() > 1) {
      List<String> metrics = List.of("rmse", "mae", "coverage90", "r2");
      List<List<String>> table =
          new ArrayList<>(List.of(Stream.concat(Stream.of("target"), metrics.stream()).toList()));
      scores
          .targets()
          .forEach(
              (target, own) ->
                  table.add(
                      Stream.concat(
                              Stream.of(target),
                              metrics.stream()
                                  .map(
                                      metric ->
                                          Summary.number(own.getOrDefault(metric, Double.NaN))))
                          .toList()));
      out().println();
      Summary.print(out(), table);
    }
    if (!scores.classes().isEmpty()) {
      List<List<String>> table =
          new ArrayList<>(List.of(List.of("class", "count", "precision", "recall")));
      scores
          .classes()
          .forEach(
              (label, score) ->
                  table.add(
                      List.of(
                          label,
                          Integer.toString(score.count()),
                          Summary.number(score.precision()),
                          Summary.number(score.recall()))));
      out().println();
      Summary.print(out(), table);
    }
  }
}
