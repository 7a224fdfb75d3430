package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "predict", description = "Writes a prediction for each row.")
final class Predict extends ModelAction {

  @CommandLine.Mixin RowsOutput output;

  @CommandLine.Mixin Estimates estimates;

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
    estimates.check();
    Model model = dkm.load(file);
    ModelInfo info = model.info();
    Options options = optionsFor(model);
    List<String> with = options.get(Option.WITH).orElse(List.of());
    boolean median = with.contains("median");
    if (median && info.task() == Task.CLASSIFICATION) {
      throw new InputException("A classifier has no median; drop it from --with.");
    }
    output.write(
        this,
        parts -> dkm.stream(model, rows, options, console, parts),
        part -> {
          Predictions predictions = model.predict(part, options, console);
          String[] flags =
              each(part.rows())
                  .mapToObj(row -> String.join(";", predictions.flags(row)))
                  .toArray(String[]::new);
          count(part, flags);
          return Stream.concat(
                  info.task() == Task.CLASSIFICATION
                      ? ofClasses(info, predictions, options.get(Option.TOP).orElse(0))
                      : estimates.columns(info, predictions, median, setup.threads),
                  Stream.of(RowsOutput.labels("flags", flags.length, row -> flags[row]))
                      .filter(column -> with.contains("flags")))
              .toList();
        },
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

  private void count(Dataset part, String[] flags) {
    for (int row = 0; row < flags.length; row++) {
      if (!flags[row].isEmpty() && flagged++ == 0) {
        firstFlagged = part.table().place(row) + " (" + flags[row] + ")";
      }
    }
  }

  private IntStream each(int rows) {
    return Estimates.each(rows, setup.threads);
  }

  private Stream<Column> ofClasses(ModelInfo info, Predictions predictions, int top) {
    List<String> classes = info.classes();
    int rows = predictions.rows();
    double[][] p = each(rows).mapToObj(predictions::probabilities).toArray(double[][]::new);
    return Stream.of(
            Stream.of(RowsOutput.labels("prediction", rows, predictions::label)),
            IntStream.range(0, classes.size())
                .mapToObj(c -> RowsOutput.numbers("p_" + classes.get(c), rows, row -> p[row][c])),
            IntStream.range(0, Math.min(top, classes.size()))
                .mapToObj(
                    k ->
                        RowsOutput.labels(
                            "top_" + (k + 1), rows, row -> predictions.top(row, k + 1).get(k))))
        .flatMap(columns -> columns);
  }
}
