package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;

/** A command that adds columns to the rows of some data. */
abstract class RowsAction extends ModelAction {
  @CommandLine.Mixin RowsOutput output;

  /** What it adds to some rows. */
  abstract List<Column> added(Model model, Dataset part, Options options, Console console);

  /** By default they are streamed. */
  RowsOutput.Source rows(Dkm dkm, Model model, Options options, Console console) {
    return parts -> dkm.stream(model, data, options, console, parts);
  }

  @Override
  final List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  final void run(Dkm dkm, Console console) throws IOException {
    Model model = dkm.load(file);
    Options options = optionsFor(model);
    output.write(
        this,
        rows(dkm, model, options, console),
        part -> added(model, part, options, console),
        file,
        data);
  }
}
