package dev.dkm.cli;

import dev.dkm.api.Explanation;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.core.Dkm;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "explain", description = "Writes CSV with each input's effect on each prediction.")
final class Explain extends RowsAction {
  @Override
  void rows(Dkm dkm, Model model, Options options, Console console, CsvOutput.Sink sink) {
    ModelInfo info = model.info();
    boolean classes = info.task() == Task.CLASSIFICATION;
    List<String> names =
        CsvOutput.forTargets(
            info,
            Stream.concat(
                    classes
                        ? Stream.of("prediction", "probability", "baseline")
                        : Stream.of("prediction", "baseline"),
                    info.inputs().stream().map(input -> "effect_" + input))
                .toList());
    dkm.stream(
        model,
        data,
        options,
        console,
        part -> {
          Predictions predictions = model.predict(part, console);
          List<Explanation> all = model.explain(part);
          sink.add(
              part,
              names,
              row ->
                  Stream.concat(
                      classes ? Stream.of(predictions.label(row)) : Stream.empty(),
                      all.stream()
                          .flatMap(
                              each ->
                                  Stream.of(each.predictions(), each.baselines(), each.effects()))
                          .flatMap(values -> DoubleStream.of(values.row(row)).boxed())));
        });
  }
}
