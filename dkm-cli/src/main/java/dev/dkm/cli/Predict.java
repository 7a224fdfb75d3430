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
  private static final int FEW_ROWS = 1000;

  @CommandLine.Mixin RowsOutput output;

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
                      : IntStream.range(0, info.targets().size())
                          .boxed()
                          .flatMap(target -> ofNumbers(info, predictions, target, median)),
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

  /** Rows' distributions are worked out as they are asked for, which threads can share. */
  private IntStream each(int rows) {
    return setup.threads > 1 && rows > FEW_ROWS
        ? IntStream.range(0, rows).parallel()
        : IntStream.range(0, rows);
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

  private Stream<Column> ofNumbers(
      ModelInfo info, Predictions predictions, int target, boolean median) {
    List<String> names = List.of("prediction", "sd", "lower", "upper", "sd_model", "median");
    double[][] cells =
        each(predictions.rows())
            .mapToObj(row -> predictions.estimate(row, target))
            .map(
                e ->
                    new double[] {
                      e.mean(),
                      e.sd(),
                      e.quantile((1 - interval) / 2),
                      e.quantile((1 + interval) / 2),
                      e.modelSd(),
                      median ? e.quantile(0.5) : 0
                    })
            .toArray(double[][]::new);
    return IntStream.range(0, names.size() - (median ? 0 : 1))
        .mapToObj(
            j ->
                RowsOutput.numbers(
                    RowsOutput.forTarget(info, target, names.get(j)),
                    cells.length,
                    row -> cells[row][j]));
  }
}
