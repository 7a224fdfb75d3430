package dev.dkm.cli;

import dev.dkm.api.OptionTopic;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** A command that applies a saved model to data. */
abstract class ModelAction extends Action {
  @CommandLine.Parameters(
      index = "0",
      paramLabel = "MODEL",
      description = "A model that dkm train saved.")
  Path file;

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "DATA",
      description = "A table, an image, or a folder of images.")
  Path data;

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.PREDICTING, OptionTopic.READING);
  }
}
