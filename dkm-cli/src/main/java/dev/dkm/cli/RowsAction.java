package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;

/** A command that adds columns to the rows of some data. */
abstract class RowsAction extends ModelAction {
  @CommandLine.Mixin CsvOutput csv;

  abstract void rows(Dkm dkm, Model model, Options options, Console console, CsvOutput.Sink sink);

  @Override
  final List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  final void run(Dkm dkm, Console console) throws IOException {
    Model model = dkm.load(file);
    csv.write(
        this, model.info(), sink -> rows(dkm, model, optionsFor(model), console, sink), file, data);
  }
}
