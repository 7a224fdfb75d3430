package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.Dkm;
import java.util.List;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;

@Command(name = "sample", description = "Writes CSV with joint draws of the noiseless function.")
final class Sample extends RowsAction {
  @Override
  List<Option<?>> own() {
    return List.of(Option.DRAWS, Option.SEED);
  }

  @Override
  void rows(Dkm dkm, Model model, Options options, Console console, CsvOutput.Sink sink) {
    Dataset rows = dkm.read(data, options, console);
    List<Matrix> draws = model.sample(rows, options);
    sink.add(
        rows,
        CsvOutput.forTargets(model.info(), CsvOutput.numbered("draw_", draws.get(0).columns())),
        row -> draws.stream().flatMap(each -> DoubleStream.of(each.row(row)).boxed()));
  }
}
