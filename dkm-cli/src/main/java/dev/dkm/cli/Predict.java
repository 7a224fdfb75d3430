package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "predict", description = "Writes CSV with a prediction for each row.")
final class Predict extends ModelAction {
  @CommandLine.Mixin CsvOutput csv;

  @CommandLine.Option(
      names = "--interval",
      paramLabel = "P",
      description = "The probability between lower and upper. Default: 0.9.")
  double interval = 0.9;

  private long flagged;
  private String firstFlagged = "";

  @Override
  List<Option<?>> own() {
    return List.of(Option.WITH);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    if (!data.toString().equals("-")) {
      predict(dkm, data, console);
      return;
    }
    // Settling how a table is read takes more than one pass over it.
    Path copy = Files.createTempFile("standard-input-", "");
    try (OutputStream out = Files.newOutputStream(copy)) {
      copy.toFile().deleteOnExit();
      System.in.transferTo(out);
    }
    predict(dkm, copy, console);
  }

  private void predict(Dkm dkm, Path rows, Console console) throws IOException {
    if (!(interval > 0 && interval < 1)) {
      throw new InputException("--interval is %s; give a probability between 0 and 1.", interval);
    }
    Model model = dkm.load(file);
    ModelInfo info = model.info();
    Options options = optionsFor(model);
    List<String> with = options.get(Option.WITH).orElse(List.of());
    boolean median = with.contains("median");
    if (median && info.task() == Task.CLASSIFICATION) {
      throw new InputException("A classifier has no median; drop it from --with.");
    }
    int top = Math.min(options.get(Option.TOP).orElse(0), info.classes().size());
    List<String> names =
        Stream.concat(
                names(info, top, median).stream(), with.stream().filter("flags"::equals).limit(1))
            .toList();
    csv.write(
        this,
        info,
        sink ->
            dkm.stream(
                model,
                rows,
                options,
                console,
                part -> {
                  Predictions predictions = model.predict(part, options, console);
                  sink.add(
                      part,
                      names,
                      row ->
                          Stream.concat(
                              cells(info, predictions, row, top, median),
                              Stream.of(flags(part, predictions, row))
                                  .filter(flags -> with.contains("flags"))));
                }),
        file,
        data);
    if (flagged > 0) {
      console.note(
          flagged
              + (flagged == 1 ? " row was" : " rows were")
              + " flagged as unlike the training rows, first "
              + firstFlagged
              + "; --with flags shows each.");
    }
  }

  private String flags(Dataset part, Predictions predictions, int row) {
    String flags = String.join(";", predictions.flags(row));
    if (!flags.isEmpty() && flagged++ == 0) {
      firstFlagged = ((Table) part).place(row) + " (" + flags + ")";
    }
    return flags;
  }

  private Stream<?> cells(
      ModelInfo info, Predictions predictions, int row, int top, boolean median) {
    if (info.task() == Task.CLASSIFICATION) {
      return Stream.of(
              Stream.of(predictions.label(row)),
              DoubleStream.of(predictions.probabilities(row)).boxed(),
              top == 0 ? Stream.empty() : predictions.top(row, top).stream())
          .flatMap(cells -> cells);
    }
    return IntStream.range(0, info.targets().size())
        .mapToObj(target -> predictions.estimate(row, target))
        .flatMap(
            e ->
                Stream.concat(
                    Stream.of(
                        e.mean(),
                        e.sd(),
                        e.quantile((1 - interval) / 2),
                        e.quantile((1 + interval) / 2),
                        e.modelSd()),
                    median ? Stream.of(e.quantile(0.5)) : Stream.empty()));
  }

  private static List<String> names(ModelInfo info, int top, boolean median) {
    if (info.task() == Task.CLASSIFICATION) {
      return Stream.of(
              Stream.of("prediction"),
              info.classes().stream().map(label -> "p_" + label),
              CsvOutput.numbered("top_", top).stream())
          .flatMap(names -> names)
          .toList();
    }
    return CsvOutput.forTargets(
        info,
        List.of("prediction", "sd", "lower", "upper", "sd_model", "median")
            .subList(0, median ? 6 : 5));
  }
}
