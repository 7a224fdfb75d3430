package dev.dkm.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.dkm.api.Scores;
import dev.dkm.series.Backtest;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints backtests. */
final class Backtests {
  private static final int MOST_LINES = 30;
  private static final Map<String, String> COLUMNS =
      ImmutableMap.of(
          "mase",
          "mase",
          "naive mase",
          "baselineMase",
          "rmse",
          "rmse",
          "naive rmse",
          "baselineRmse",
          "coverage90",
          "coverage90");

  private Backtests() {}

  /** By the name of each model. */
  static void print(PrintWriter out, Map<String, Backtest> results) {
    Backtest first = results.values().iterator().next();
    out.println(
        "From "
            + first.origins()
            + " origins, "
            + first.byStep().size()
            + " steps ahead; naive is the seasonal naive forecast.");
    table(out, "model", Maps.transformValues(results, Backtest::all));
    results.forEach(
        (name, result) -> {
          String of = results.size() > 1 ? " of " + name : "";
          int each = (result.byStep().size() - 1) / MOST_LINES + 1;
          Map<String, Scores> steps = new LinkedHashMap<>();
          IntStream.iterate(0, k -> k < result.byStep().size(), k -> k + each)
              .forEach(k -> steps.put(Integer.toString(k + 1), result.byStep().get(k)));
          table(out, "step" + of, steps);
          if (result.bySeries().size() > 1) {
            boolean many = result.bySeries().size() > MOST_LINES;
            table(
                out,
                (many ? "worst series" : "series") + of,
                result.bySeries().entrySet().stream()
                    .sorted(
                        Comparator.comparingDouble(
                            series -> many ? -series.getValue().get("mase") : 0))
                    .limit(MOST_LINES)
                    .collect(ImmutableMap.toImmutableMap(Map.Entry::getKey, Map.Entry::getValue)));
          }
        });
  }

  static Map<String, Object> fields(String model, Backtest result) {
    Map<String, Object> fields = new LinkedHashMap<>(Map.of("model", model));
    fields.put("origins", result.origins());
    fields.putAll(Summary.fields(result.all()));
    fields.put("byStep", result.byStep().stream().map(Summary::fields).toList());
    fields.put("bySeries", Maps.transformValues(result.bySeries(), Summary::fields));
    return fields;
  }

  private static void table(PrintWriter out, String title, Map<String, Scores> rows) {
    out.println();
    Summary.print(
        out,
        Stream.concat(
                Stream.of(Stream.concat(Stream.of(title), COLUMNS.keySet().stream())),
                rows.entrySet().stream()
                    .map(
                        row ->
                            Stream.concat(
                                Stream.of(row.getKey()),
                                COLUMNS.values().stream()
                                    .map(metric -> Summary.number(row.getValue().get(metric))))))
            .map(Stream::toList)
            .toList());
  }
}
