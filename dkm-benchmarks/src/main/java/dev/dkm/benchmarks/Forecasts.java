package dev.dkm.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.ColumnText;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "forecasts",
    description = "Scores the default forecast on files of series, beside ETS and Theta.")
final class Forecasts implements Callable<Integer> {

  /** What a 90% interval pays for each unit by which it misses. */
  private static final double PENALTY = 20;

  @CommandLine.Parameters(
      index = "0",
      paramLabel = "DIR",
      description =
          "Holds NAME.train.csv.gz and NAME.test.csv.gz, with the columns series, date and y, in"
              + " order of time.")
  Path folder;

  @CommandLine.Parameters(
      index = "1..*",
      paramLabel = "NAME=SEASON",
      description = "The steps in a season scale the errors.")
  Map<String, Integer> sets = new LinkedHashMap<>();

  @CommandLine.Option(names = "--seed", paramLabel = "N", description = "Default: 0.")
  int seed;

  @CommandLine.Mixin Peer peer = new Peer();

  @Override
  public Integer call() throws IOException {
    Dkm dkm = Dkm.create();
    System.out.println(
        "| Set | Method | MASE | MSIS | 90% coverage | Processor seconds |\n"
            + "|---".repeat(6)
            + "|");
    for (Map.Entry<String, Integer> set : sets.entrySet()) {
      List<Path> files =
          Stream.of("train", "test")
              .map(part -> folder.resolve(set.getKey() + "." + part + ".csv.gz"))
              .toList();
      Table train = dkm.read(files.get(0)).table();
      Table test = dkm.read(files.get(1)).table();
      double begun = processorSeconds();
      Predictions ours =
          dkm.fit(
                  train,
                  Options.target("y").with(Option.TIME_COLUMN, "date").with(Option.SEED, seed))
              .predict(test);
      double[][] rows =
          IntStream.range(0, test.rows())
              .mapToObj(ours::estimate)
              .map(e -> new double[] {e.mean(), e.quantile(0.05), e.quantile(0.95)})
              .toArray(double[][]::new);
      double seconds = processorSeconds() - begun;
      Map<String, Double> units = units(train, set.getValue());
      print(set.getKey() + " | dkm", test, units, rows, seconds);
      for (JsonNode method :
          peer.isPresent()
              ? peer.run("forecasts", List.of(files.get(0), files.get(1), set.getValue()))
              : List.<JsonNode>of()) {
        print(
            set.getKey() + " | " + method.path("name").asText(),
            test,
            units,
            new ObjectMapper().treeToValue(method.path("rows"), double[][].class),
            method.path("seconds").asDouble());
      }
    }
    return 0;
  }

  /** Each series' mean absolute change over a season. */
  private static Map<String, Double> units(Table train, int season) {
    double[] y = new ColumnText(train, "y").numbers();
    return IntStream.range(0, y.length)
        .boxed()
        .collect(
            Collectors.groupingBy(
                train.column("series")::text,
                Collectors.collectingAndThen(
                    Collectors.toList(),
                    rows ->
                        IntStream.range(season, rows.size())
                            .mapToDouble(t -> Math.abs(y[rows.get(t)] - y[rows.get(t - season)]))
                            .average()
                            .orElseThrow())));
  }

  private static void print(
      String name, Table test, Map<String, Double> units, double[][] rows, double seconds) {
    double[] y = new ColumnText(test, "y").numbers();
    double mase = 0;
    double msis = 0;
    double covered = 0;
    for (int i = 0; i < y.length; i++) {
      double unit = units.getOrDefault(test.column("series").text(i), Double.NaN);
      double miss = Math.max(0, Math.max(rows[i][1] - y[i], y[i] - rows[i][2]));
      mase += Math.abs(y[i] - rows[i][0]) / unit;
      msis += (rows[i][2] - rows[i][1] + PENALTY * miss) / unit;
      covered += miss == 0 ? 100 : 0;
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %.3f | %.2f | %.1f%% | %.1f |%n",
        name,
        mase / y.length,
        msis / y.length,
        covered / y.length,
        seconds);
  }

  private static double processorSeconds() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }
}
