package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Scores;
import dev.dkm.core.Dkm;
import dev.dkm.core.files.Json;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "evaluate", description = "Scores a model on labelled data.")
final class Evaluate extends ModelAction {
  @CommandLine.Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  void run(Dkm dkm, Console console) {
    Model model = dkm.load(file);
    Scores scores = model.evaluate(dkm.read(data, optionsFor(model), console), console);
    if (json) {
      out().println(Json.text(Summary.fields(scores)));
    } else {
      Summary.print(
          out(),
          Summary.fields(scores).entrySet().stream()
              .map(
                  field ->
                      List.of(
                          field.getKey(),
                          field.getValue() instanceof Double value
                              ? Summary.number(value)
                              : field.getValue().toString()))
              .toList());
    }
  }
}
