package dev.dkm.cli;

import dev.dkm.advice.AdvicePlugin;
import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.core.Dkm;
import dev.dkm.files.AtomicFile;
import dev.dkm.files.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "report", description = "Writes one self-contained page of plots.")
final class Report extends ModelAction {
  private static final String CHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final int SUGGESTIONS = 4;

  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      required = true,
      description = "Where to save the page.")
  Path output;

  @Override
  List<Option<?>> own() {
    return Stream.concat(
            Stream.of(Option.THRESHOLD, Option.COSTS, Option.MIRROR), Suggest.OPTIONS.stream())
        .toList();
  }

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    checkOutput(output, file, data);
    Model model = dkm.load(file);
    Options options = optionsFor(model);
    Dataset rows = dkm.read(data, options, console);
    boolean trainedOn = dkm.isTrainingData(model, rows);
    ReportData numbers = new ReportData(model, rows, trainedOn, options, console);
    Map<String, Object> contents =
        numbers.all(file.getFileName() + " on " + data.toAbsolutePath().normalize().getFileName());
    if (rows instanceof Images images) {
      contents.put(
          "galleries",
          new Galleries(model)
              .all(
                  images,
                  numbers.predictions,
                  trainedOn ? Optional.of(images) : training(dkm, model, options)));
    }
    if (options.hasAny(AdvicePlugin.GOALS)) {
      Options asking = Options.DEFAULTS.with(Option.COUNT, SUGGESTIONS).with(options);
      contents.put(
          "tradeOff",
          new TradeOffPlot(model, rows, asking, Suggest.ask(dkm, model, asking, console)).all());
    } else if (options.hasAny(
        AdvicePlugin.SUBJECT_TO,
        Option.COUNT,
        Option.CANDIDATES,
        Option.BOUNDS,
        AdvicePlugin.PENDING)) {
      throw new InputException(
          "The report has suggestions only beside a trade-off; give --goals too.");
    }
    String page = page(contents);
    AtomicFile.write(output, out -> out.write(page.getBytes(StandardCharsets.UTF_8)));
    console.note("Wrote " + output + ".");
  }

  static String page(Map<String, Object> contents) {
    // The script reads every name and label from this JSON, and sets it as text.
    return Main.resource("report/head.html")
        + "<script id=\"data\" type=\"application/json\">"
        + Json.text(contents).replace("<", "\\u003c")
        + "</script>\n<script>"
        + Main.resource(CHARTS)
        + "</script>\n<script>"
        + Main.resource("report/report.js")
        + "</script>\n";
  }

  /** The training images, if they lie beside these. */
  private Optional<Images> training(Dkm dkm, Model model, Options options) {
    try {
      Options reading =
          model
              .info()
              .options()
              .get(Option.LIMIT)
              .map(limit -> options.with(Option.LIMIT, limit))
              .orElse(options);
      return Optional.of(
              (Images) dkm.read(data, reading.with(Option.SPLIT, "train"), Listener.SILENT))
          .filter(images -> dkm.isTrainingData(model, images));
    } catch (InputException noSuchSplit) {
      return Optional.empty();
    }
  }
}
