package dev.dkm.cli;

import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "inspect", description = "Shows how data will be read.")
final class Inspect extends Action {
  @CommandLine.Parameters(paramLabel = "DATA", description = "As for train.")
  Path data;

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.COLUMNS, OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) {
    Options options = options();
    Dataset rows = dkm.read(data, options, console);
    out()
        .println(
            rows.rows()
                + (rows instanceof Images images
                    ? " images of " + Summary.size(images.shape())
                    : " rows"));
    Summary.print(
        out(),
        dkm.inspect(rows, options).entrySet().stream()
            .map(column -> List.of(column.getKey(), column.getValue()))
            .toList());
    if (rows instanceof Table && !options.hasAny(Option.TARGET)) {
      console.note(
          "With --target, this also shows the task, and what the target says of the other"
              + " columns.");
    }
  }
}
