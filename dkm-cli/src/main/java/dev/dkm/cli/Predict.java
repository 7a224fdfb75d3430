package dev.dkm.cli;

import dev.dkm.api.Estimate;
import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.Task;
import dev.dkm.api.data.Cells;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import dev.dkm.core.files.AtomicFile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "predict", description = "Writes CSV with a prediction for each row.")
final class Predict extends ModelAction {
  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Default: standard output.")
  @Nullable Path output;

  @CommandLine.Option(
      names = "--interval",
      paramLabel = "P",
      description = "The probability between lower and upper. Default: 0.9.")
  double interval = 0.9;

  @CommandLine.Option(
      names = "--raw-cells",
      description =
          "Do not put an apostrophe before text that a spreadsheet would run as a formula.")
  boolean rawCells;

  private boolean headed;

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    if (!(interval > 0 && interval < 1)) {
      throw new InputException("--interval is %s; give a probability between 0 and 1.", interval);
    }
    Model model = dkm.load(file);
    if (output == null) {
      write(dkm, model, console, out());
    } else {
      checkOutput(output, file, data);
      AtomicFile.write(
          output,
          stream ->
              write(dkm, model, console, new OutputStreamWriter(stream, StandardCharsets.UTF_8)));
    }
  }

  private void write(Dkm dkm, Model model, Console console, Writer writer) throws IOException {
    CSVPrinter printer =
        new CSVPrinter(
            new BufferedWriter(writer), CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
    Options options = optionsFor(model);
    int top = Math.min(options.get(Option.TOP).orElse(0), model.info().classes().size());
    dkm.stream(
        data,
        options,
        console,
        part -> {
          try {
            print(part, model.info(), model.predict(part, options, console), top, printer);
          } catch (IOException e) {
            throw new UncheckedIOException("Could not write the predictions: " + e.getMessage(), e);
          }
          // A PrintWriter hides its errors, and the reader of a pipe may have left.
          if (out().checkError()) {
            throw new CancellationException();
          }
        });
    printer.flush();
  }

  private void print(
      Dataset part, ModelInfo info, Predictions predictions, int top, CSVPrinter printer)
      throws IOException {
    List<Column> inputs =
        part instanceof Images images
            ? List.of(
                Column.of(
                    "image",
                    IntStream.range(0, part.rows())
                        .mapToObj(row -> images.get(row).name())
                        .toArray(String[]::new)))
            : ((Table) part).columns();
    if (!headed) {
      List<String> added = names(info, top);
      printer.printRecord(
          Stream.concat(
                  inputs.stream()
                      .map(
                          column ->
                              (added.contains(column.name()) ? "input_" : "") + column.name()),
                  added.stream())
              .map(this::inert));
      headed = true;
    }
    for (int row = 0; row < part.rows(); row++) {
      for (Column column : inputs) {
        printer.print(inert(column.text(row)));
      }
      if (info.task() == Task.CLASSIFICATION) {
        printer.print(inert(predictions.label(row)));
        for (double p : predictions.probabilities(row)) {
          printer.print(p);
        }
        for (String label : top == 0 ? List.<String>of() : predictions.top(row, top)) {
          printer.print(inert(label));
        }
      } else {
        for (int target = 0; target < info.targets().size(); target++) {
          Estimate e = predictions.estimate(row, target);
          for (double value :
              new double[] {
                e.mean(),
                e.sd(),
                e.quantile((1 - interval) / 2),
                e.quantile((1 + interval) / 2),
                e.modelSd()
              }) {
            printer.print(value);
          }
        }
      }
      printer.println();
    }
  }

  private static List<String> names(ModelInfo info, int top) {
    if (info.task() == Task.CLASSIFICATION) {
      return Stream.of(
              Stream.of("prediction"),
              info.classes().stream().map(label -> "p_" + label),
              IntStream.rangeClosed(1, top).mapToObj(rank -> "top_" + rank))
          .flatMap(names -> names)
          .toList();
    }
    return info.targets().stream()
        .flatMap(
            target ->
                Stream.of("prediction", "sd", "lower", "upper", "sd_model")
                    .map(name -> info.targets().size() > 1 ? target + "_" + name : name))
        .toList();
  }

  private String inert(String cell) {
    boolean formula =
        !cell.isEmpty()
            && "=+-@\t\r".indexOf(cell.charAt(0)) >= 0
            && Double.isNaN(Cells.number(cell, false))
            && Double.isNaN(Cells.number(cell, true));
    return formula && !rawCells ? "'" + cell : cell;
  }
}
