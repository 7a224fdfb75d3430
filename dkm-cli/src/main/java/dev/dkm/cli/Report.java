package dev.dkm.cli;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import dev.dkm.files.AtomicFile;
import dev.dkm.files.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "report", description = "Writes one self-contained page of plots.")
final class Report extends ModelAction {
  private static final String CHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.html",
      required = true,
      description = "Where to save the page.")
  Path output;

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    checkOutput(output, file, data);
    Model model = dkm.load(file);
    String page =
        page(
            file.getFileName() + " on " + data.toAbsolutePath().normalize().getFileName(),
            model,
            dkm.read(data, optionsFor(model), console),
            console);
    AtomicFile.write(output, out -> out.write(page.getBytes(StandardCharsets.UTF_8)));
    console.note("Wrote " + output + ".");
  }

  static String page(String title, Model model, Dataset rows, Listener listener) {
    Map<String, Object> contents = new ReportData(model, rows, listener).all();
    contents.put("title", title);
    return page(contents);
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
}
