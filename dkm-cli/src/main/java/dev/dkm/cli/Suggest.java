package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Suggestions;
import dev.dkm.api.Task;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "suggest", description = "Writes the rows to measure next.")
final class Suggest extends Action {
  @CommandLine.Parameters(paramLabel = "MODEL", description = "A model that dkm train saved.")
  Path file;

  @CommandLine.Mixin RowsOutput output;

  @Override
  List<Option<?>> own() {
    return List.of(
        Option.MAXIMISE,
        Option.MINIMISE,
        Option.EXPLORE,
        Option.COUNT,
        Option.CANDIDATES,
        Option.BOUNDS,
        Option.TARGET,
        Option.SEED);
  }

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    Model model = dkm.load(file);
    Options options = optionsFor(model);
    Suggestions next =
        options
            .get(Option.CANDIDATES)
            .map(path -> model.suggest(dkm.read(Path.of(path), options, console), options))
            .orElseGet(() -> model.suggest(options));
    if (next.rows().rows() < options.get(Option.COUNT).orElse(1)) {
      console.warning(
          "Only " + next.rows().rows() + " rows differ from each other and from those measured.");
    }
    List<String> targets = model.info().targets();
    int target =
        targets.size() == 1 ? 0 : targets.indexOf(options.get(Option.TARGET).orElseThrow().get(0));
    Predictions predictions = next.predictions();
    int rows = next.rows().rows();
    boolean classes = model.info().task() == Task.CLASSIFICATION;
    output.write(
        this,
        parts -> parts.accept(next.rows()),
        part ->
            List.of(
                classes
                    ? RowsOutput.labels("prediction", rows, predictions::label)
                    : RowsOutput.numbers(
                        "prediction", rows, row -> predictions.estimate(row, target).mean()),
                RowsOutput.numbers(
                    "sd",
                    rows,
                    row -> classes ? Double.NaN : predictions.estimate(row, target).sd()),
                RowsOutput.numbers("score", rows, next.scores()::get)),
        file);
  }
}
