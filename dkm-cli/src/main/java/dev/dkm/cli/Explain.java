package dev.dkm.cli;

import dev.dkm.api.Explanation;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "explain", description = "Writes each input's effect on each prediction.")
final class Explain extends RowsAction {

  @Override
  List<Column> added(Model model, Dataset part, Options options, Console console) {
    ModelInfo info = model.info();
    boolean classes = info.task() == Task.CLASSIFICATION;
    Predictions predictions = model.predict(part, console);
    List<Explanation> all = model.explain(part);
    List<String> inputs = all.get(0).inputs();
    return Stream.concat(
            classes
                ? Stream.of(RowsOutput.labels("prediction", part.rows(), predictions::label))
                : Stream.empty(),
            IntStream.range(0, all.size())
                .boxed()
                .flatMap(
                    target ->
                        Stream.of(
                                RowsOutput.columns(
                                    all.get(target).predictions(),
                                    j -> classes ? "probability" : "prediction"),
                                RowsOutput.columns(all.get(target).baselines(), j -> "baseline"),
                                RowsOutput.columns(
                                    all.get(target).effects(), j -> "effect_" + inputs.get(j)))
                            .flatMap(columns -> columns)
                            .map(
                                column ->
                                    column.named(
                                        RowsOutput.forTarget(info, target, column.name())))))
        .toList();
  }
}
