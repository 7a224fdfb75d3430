package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.Dkm;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

@Command(name = "sample", description = "Writes joint draws of the noiseless function.")
final class Sample extends RowsAction {
  @Override
  List<Option<?>> own() {
    return List.of(Option.DRAWS, Option.SEED);
  }

  /** Rows are drawn together. */
  @Override
  RowsOutput.Source rows(Dkm dkm, Model model, Options options, Console console) {
    Dataset all = dkm.read(data, options, console);
    return parts -> parts.accept(all);
  }

  @Override
  List<Column> added(Model model, Dataset part, Options options, Console console) {
    List<Matrix> draws = model.sample(part, options);
    return IntStream.range(0, draws.size())
        .boxed()
        .flatMap(
            target ->
                RowsOutput.columns(
                    draws.get(target),
                    j -> RowsOutput.forTarget(model.info(), target, "draw_" + (j + 1))))
        .toList();
  }
}
