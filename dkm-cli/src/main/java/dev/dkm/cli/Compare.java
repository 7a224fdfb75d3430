package dev.dkm.cli;

import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.core.Comparison;
import dev.dkm.core.Dkm;
import dev.dkm.core.files.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "compare", description = "Cross-validates several models on the same folds.")
final class Compare extends Action {
  @CommandLine.Parameters(paramLabel = "DATA", description = "As for train.")
  Path data;

  @CommandLine.Option(
      names = "--model",
      split = ",",
      paramLabel = "NAME",
      description = "Default: gp,deep-kernel,sparse.")
  List<String> models = new ArrayList<>();

  @CommandLine.Option(
      names = "--splits",
      paramLabel = "K",
      description = "Folds of the cross-validation. Default: 5.")
  int splits = 5;

  @CommandLine.Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.COLUMNS, OptionTopic.TRAINING, OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) {
    Options options = options();
    Dataset rows = dkm.read(data, options, console);
    List<String> names =
        !models.isEmpty()
            ? models
            : rows instanceof Images ? List.of("conv") : List.of("gp", "deep-kernel", "sparse");
    List<Comparison> results = dkm.compare(rows, names, splits, options, console);
    console.close();
    Set<String> metrics = results.get(0).folds().get(0).metrics().keySet();
    if (json) {
      out()
          .println(
              Json.text(
                  Map.of(
                      "models",
                      results.stream()
                          .map(
                              result -> {
                                Map<String, Object> fields =
                                    new LinkedHashMap<>(Map.of("model", result.model()));
                                for (String metric : metrics) {
                                  fields.put(metric, result.mean(metric));
                                  fields.put(
                                      metric + "StandardError", result.standardError(metric));
                                }
                                fields.put("seconds", result.time().toMillis() / 1e3);
                                return fields;
                              })
                          .toList())));
      return;
    }
    List<List<String>> table = new ArrayList<>(List.of(row("model", metrics.stream(), "time")));
    results.forEach(
        result ->
            table.add(
                row(
                    result.model(),
                    metrics.stream()
                        .map(
                            metric ->
                                Summary.number(result.mean(metric))
                                    + String.format(
                                        Locale.ROOT, " +/- %.2g", result.standardError(metric))),
                    Console.duration(result.time().toMillis() / 1e3))));
    Summary.print(out(), table);
  }

  private static List<String> row(String first, Stream<String> middle, String last) {
    return Stream.of(Stream.of(first), middle, Stream.of(last)).flatMap(cells -> cells).toList();
  }
}
