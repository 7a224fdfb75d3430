package dev.dkm.cli;

import dev.dkm.api.Estimate;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.Suggestions;
import dev.dkm.api.Task;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "suggest", description = "Writes CSV with the rows to measure next.")
final class Suggest extends Action {
  @CommandLine.Parameters(paramLabel = "MODEL", description = "A model that dkm train saved.")
  Path file;

  @CommandLine.Mixin CsvOutput csv;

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
    csv.write(
        this,
        model.info(),
        sink ->
            sink.add(
                next.rows(),
                List.of("prediction", "sd", "score"),
                row -> {
                  if (model.info().task() == Task.CLASSIFICATION) {
                    return Stream.of(next.predictions().label(row), "", next.scores().get(row));
                  }
                  Estimate estimate = next.predictions().estimate(row, target);
                  return Stream.of(estimate.mean(), estimate.sd(), next.scores().get(row));
                }),
        file);
  }
}
