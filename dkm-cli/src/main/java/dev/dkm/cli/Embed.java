package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.Dkm;
import java.util.List;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;

@Command(name = "embed", description = "Writes CSV with the learned representation of each row.")
final class Embed extends RowsAction {
  @Override
  List<Option<?>> own() {
    return List.of(Option.LAYER);
  }

  @Override
  void rows(Dkm dkm, Model model, Options options, Console console, CsvOutput.Sink sink) {
    dkm.stream(
        model,
        data,
        options,
        console,
        part -> {
          Matrix features = model.embed(part, options);
          sink.add(
              part,
              CsvOutput.numbered("e_", features.columns()),
              row -> DoubleStream.of(features.row(row)).boxed());
        });
  }
}
