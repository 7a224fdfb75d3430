package dev.dkm.cli;

import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "resume", description = "Carries on from a checkpoint.")
final class Resume extends TrainingAction {
  @CommandLine.Parameters(paramLabel = "DIR", description = "The checkpoint folder.")
  Path folder;

  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "MODEL",
      required = true,
      description = "Where to save the model.")
  Path output;

  @CommandLine.Option(
      names = "--data",
      paramLabel = "DATA",
      description = "Where the data is, if it has moved.")
  @Nullable Path data;

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    checkOutput(output, folder, data != null ? data : dkm.source(folder).orElse(folder));
    train(
        console,
        folder,
        output,
        () -> data == null ? dkm.resume(folder, console) : dkm.resume(folder, data, console));
  }
}
