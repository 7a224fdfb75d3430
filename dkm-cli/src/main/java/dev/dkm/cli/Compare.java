package dev.dkm.cli;

import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Comparison;
import dev.dkm.core.Dkm;
import dev.dkm.files.Json;
import dev.dkm.series.Backtest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "compare",
    description = "Cross-validates several models or kernels on the same folds.")
final class Compare extends Action {
  /** The score by which one row is the best. */
  private static final String JUDGE = "logLikelihood";

  @CommandLine.Parameters(paramLabel = "DATA", description = "As for train.")
  Path data;

  @CommandLine.Option(
      names = "--model",
      split = ",",
      paramLabel = "NAME",
      description = "Default: gp,deep-kernel,sparse; or auto, for several kernels.")
  List<String> models = new ArrayList<>();

  @CommandLine.Option(
      names = "--kernel",
      paramLabel = "ID",
      description = "As for train. Repeat it for a row with each kernel.")
  List<String> kernels = new ArrayList<>();

  @CommandLine.Option(
      names = "--splits",
      paramLabel = "K",
      description =
          "Folds of the cross-validation, or with --horizon the origins of a backtest. Default: 5.")
  int splits = 5;

  @CommandLine.Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.COLUMNS, OptionTopic.TRAINING, OptionTopic.READING);
  }

  @Override
  List<Option<?>> own() {
    return List.of(Option.HORIZON);
  }

  @Override
  List<Option<?>> replaced() {
    return List.of(Option.KERNEL);
  }

  @Override
  void run(Dkm dkm, Console console) {
    Options options = options();
    List<Spec> specs =
        kernels.stream()
            .map(
                kernel ->
                    Options.of(Map.of(Option.KERNEL.name(), kernel))
                        .get(Option.KERNEL)
                        .orElseThrow())
            .toList();
    Dataset rows = dkm.read(data, options, console);
    if (options.hasAny(Option.HORIZON)) {
      backtest(dkm, rows, specs, console);
      return;
    }
    List<String> names =
        !models.isEmpty()
            ? models
            : kernels.size() > 1 || options.hasAny(Option.LEARNERS)
                ? List.of("auto")
                : rows instanceof Images ? List.of("conv") : List.of("gp", "deep-kernel", "sparse");
    List<Comparison> results = dkm.compare(rows, names, specs, splits, options, console);
    console.close();
    Comparison best =
        Collections.max(results, Comparator.comparingDouble(result -> result.mean(JUDGE)));
    Set<String> metrics = new LinkedHashSet<>(best.folds().get(0).metrics().keySet());
    // A fold of one class has no AUC.
    results.forEach(
        result -> result.folds().forEach(fold -> metrics.retainAll(fold.metrics().keySet())));
    if (json) {
      out()
          .println(
              Json.text(
                  Map.of(
                      "models",
                      IntStream.range(0, results.size())
                          .mapToObj(i -> fields(results.get(i), kernel(i), best, metrics))
                          .toList())));
      return;
    }
    if (best.folds().get(0).targets().size() > 1) {
      metrics.removeAll(List.of("rmse", "mae"));
    }
    List<List<String>> table =
        new ArrayList<>(
            List.of(
                row(
                    "model",
                    kernel(0).map(any -> "kernel"),
                    metrics.stream(),
                    JUDGE + " - best",
                    "time")));
    for (int i = 0; i < results.size(); i++) {
      Comparison result = results.get(i);
      table.add(
          row(
              result.model(),
              kernel(i),
              metrics.stream().map(metric -> spread(result, metric)),
              result.equals(best) ? "best" : spread(result.minus(best), JUDGE),
              Console.duration(result.time().toMillis() / 1e3)));
    }
    Summary.print(out(), table);
  }

  private void backtest(Dkm dkm, Dataset rows, List<Spec> specs, Console console) {
    Map<String, Backtest> results = new LinkedHashMap<>();
    for (String model : models.isEmpty() ? List.of("auto") : models) {
      for (int k = 0; k < Math.max(1, specs.size()); k++) {
        Options own = options().with(Option.MODEL, model);
        results.put(
            model + kernel(k).map(written -> " " + written).orElse(""),
            Backtest.run(
                dkm::fit,
                rows,
                splits,
                specs.isEmpty() ? own : own.with(Option.KERNEL, specs.get(k))));
      }
    }
    console.close();
    if (json) {
      out()
          .println(
              Json.text(
                  Map.of(
                      "models",
                      results.entrySet().stream()
                          .map(result -> Backtests.fields(result.getKey(), result.getValue()))
                          .toList())));
    } else {
      Backtests.print(out(), results);
    }
  }

  /** A row's kernel, as the user wrote it. */
  private Optional<String> kernel(int row) {
    return kernels.isEmpty() ? Optional.empty() : Optional.of(kernels.get(row % kernels.size()));
  }

  private static Map<String, Object> fields(
      Comparison result, Optional<String> kernel, Comparison best, Set<String> metrics) {
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("model", result.model()));
    kernel.ifPresent(written -> fields.put("kernel", written));
    Comparison paired = result.minus(best);
    for (String metric : metrics) {
      fields.put(metric, result.mean(metric));
      fields.put(metric + "StandardError", result.standardError(metric));
      fields.put(metric + "Difference", paired.mean(metric));
      fields.put(metric + "DifferenceStandardError", paired.standardError(metric));
    }
    fields.put("seconds", result.time().toMillis() / 1e3);
    return fields;
  }

  private static String spread(Comparison result, String metric) {
    return Summary.number(result.mean(metric))
        + String.format(Locale.ROOT, " +/- %.2g", result.standardError(metric));
  }

  private static List<String> row(
      String model, Optional<String> kernel, Stream<String> middle, String... last) {
    return Stream.of(Stream.of(model), kernel.stream(), middle, Stream.of(last))
        .flatMap(cells -> cells)
        .toList();
  }
}
