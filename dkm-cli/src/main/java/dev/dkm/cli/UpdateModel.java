package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.OptionTopic;
import dev.dkm.core.Dkm;
import dev.dkm.files.RunLock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "update", description = "Adds rows to a model, without its training file.")
final class UpdateModel extends ModelAction {
  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "MODEL2",
      required = true,
      description = "Where to save the new model.")
  Path output;

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    checkOutput(output, file, data);
    Optional<RunLock> lock = TrainingAction.lock(output);
    try {
      Model model = dkm.load(file);
      dkm.update(model, dkm.read(data, optionsFor(model), console), console).save(output);
    } finally {
      lock.ifPresent(RunLock::close);
    }
    console.note("Saved " + output + ".");
  }
}
