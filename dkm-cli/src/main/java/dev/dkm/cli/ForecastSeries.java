package dev.dkm.cli;

import dev.dkm.api.Forecast;
import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.core.Dkm;
import dev.dkm.files.AtomicFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "forecast", description = "Writes the next steps of each time series.")
final class ForecastSeries extends Action {
  @CommandLine.Parameters(
      paramLabel = "MODEL",
      description = "A model that was trained with --time-column.")
  Path file;

  @CommandLine.Option(
      names = "--future",
      paramLabel = "FILE",
      description = "The other inputs' values at the times to come.")
  @Nullable Path future;

  @CommandLine.Option(
      names = "--plot",
      paramLabel = "FILE.html",
      description = "Also draw each series' history, forecast and interval.")
  @Nullable Path plot;

  @CommandLine.Mixin RowsOutput output;
  @CommandLine.Mixin Estimates estimates;

  @Override
  List<Option<?>> own() {
    return List.of(Option.HORIZON, Option.WITH);
  }

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    estimates.check();
    Path[] inputs = Stream.concat(Stream.of(file), Stream.ofNullable(future)).toArray(Path[]::new);
    if (plot != null) {
      checkOutput(plot, inputs);
      if (output.output != null
          && plot.toAbsolutePath().normalize().equals(output.output.toAbsolutePath().normalize())) {
        throw new InputException("--plot and -o are both %s; give each a path of its own.", plot);
      }
    }
    Model model = dkm.load(file);
    ModelInfo info = model.info();
    if (info.task() != Task.REGRESSION) {
      throw new InputException(
          "A forecast is of numbers, and the model predicts classes; use dkm predict on a file of"
              + " the times.");
    }
    Options options = optionsFor(model);
    Forecast forecast =
        future == null
            ? model.forecast(options)
            : model.forecast(dkm.read(future, options, console), options);
    List<String> with = options.get(Option.WITH).orElse(List.of());
    Predictions predictions = forecast.predictions();
    output.write(
        this,
        parts -> parts.accept(forecast.rows()),
        rows ->
            Stream.concat(
                    estimates.columns(info, predictions, with.contains("median"), setup.threads),
                    Stream.of(
                            RowsOutput.labels(
                                "flags",
                                rows.rows(),
                                row -> String.join(";", predictions.flags(row))))
                        .filter(column -> with.contains("flags")))
                .toList(),
        inputs);
    if (plot != null) {
      String page =
          Report.page(
              Map.of(
                  "title",
                  "Forecast of " + String.join(", ", info.targets()),
                  "forecast",
                  new ForecastPlots(info, forecast, estimates.interval).all(ForecastPlots.ALONE)));
      AtomicFile.write(plot, out -> out.write(page.getBytes(StandardCharsets.UTF_8)));
      console.note("Wrote " + plot + ".");
    }
  }
}
