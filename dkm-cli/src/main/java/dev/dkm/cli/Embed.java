package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "embed", description = "Writes the learned representation of each row.")
final class Embed extends RowsAction {
  @Override
  List<Option<?>> own() {
    return List.of(Option.LAYER);
  }

  @Override
  List<Column> added(Model model, Dataset part, Options options, Console console) {
    return RowsOutput.columns(model.embed(part, options), j -> "e_" + (j + 1)).toList();
  }
}
