package dev.dkm.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Ints;
import dev.dkm.advice.AdvicePlugin;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Column;
import dev.dkm.api.data.Table;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "experiments",
    description = "Runs train and suggest in a loop on made-up experiments, beside BoTorch.")
final class Experiments implements Callable<Integer> {
  private static final int STARTS = 10;

  @CommandLine.Option(names = "--seeds", defaultValue = "10", description = "Default: 10.")
  int seeds;

  @CommandLine.Option(
      names = "--only",
      split = ",",
      defaultValue = "branin,hartmann,branin-currin,constrained,mixture",
      description = "Default: ${DEFAULT-VALUE}.")
  List<String> only;

  @CommandLine.Option(
      names = "--pick",
      paramLabel = "CSV",
      description =
          "Instead, count the rows picked from this table until one of the five highest y is.")
  @Nullable Path table;

  @CommandLine.Option(
      names = "--no-reference",
      description = "Do not tell dkm the reference point, which BoTorch always gets.")
  boolean unaided;

  @CommandLine.Mixin Peer peer = new Peer();

  private final Dkm dkm = Dkm.create();

  @Override
  public Integer call() throws IOException {
    if (table != null) {
      Table rows = (Table) dkm.read(table);
      System.out.printf(
          Locale.ROOT,
          "Median measurements: %.1f. Picking at random needs %.1f.%n",
          median(IntStream.range(0, seeds).mapToDouble(seed -> picks(rows, seed)).toArray()),
          rows.rows() * (1 - Math.pow(0.5, 1 / 5.0)));
      return 0;
    }
    System.out.println(
        "| Problem | Measurements | In a round | Median regret | BoTorch's | Seconds a round |"
            + " BoTorch's |\n"
            + "|---|---|---|---|---|---|---|");
    for (Trial trial : Trial.ALL) {
      if (only.contains(trial.name())) {
        race(trial);
      }
    }
    return 0;
  }

  private void race(Trial trial) throws IOException {
    List<List<double[]>> starts =
        IntStream.range(0, seeds)
            .mapToObj(seed -> new Random(KeyedRandom.key(1, seed)))
            .map(random -> Stream.generate(() -> trial.draw(random)).limit(STARTS).toList())
            .toList();
    double rounds = (double) seeds * (trial.measurements() - STARTS) / trial.batch();
    long begun = System.nanoTime();
    double ours =
        regret(trial, starts.stream().map(start -> measured(trial, new ArrayList<>(start))));
    double seconds = (System.nanoTime() - begun) / 1e9;
    double theirs = Double.NaN;
    double theirSeconds = Double.NaN;
    if (peer.isPresent()) {
      ObjectMapper json = new ObjectMapper();
      JsonNode result =
          peer.run(
              "experiments",
              List.of(
                  trial.name(),
                  trial.measurements(),
                  trial.batch(),
                  json.writeValueAsString(starts)));
      theirs =
          regret(
              trial,
              Stream.of(json.treeToValue(result.required("rows"), double[][][].class))
                  .map(List::of));
      theirSeconds = result.required("seconds").asDouble();
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %d | %.3g | %.3g | %.2f | %.2f |%n",
        trial.name(),
        trial.measurements(),
        trial.batch(),
        ours,
        theirs,
        seconds / rounds,
        theirSeconds / rounds);
  }

  private static double regret(Trial trial, Stream<List<double[]>> runs) {
    return median(
        runs.mapToDouble(
                rows -> trial.regret().applyAsDouble(rows.stream().map(trial.targets()).toList()))
            .toArray());
  }

  /** The mixture's sum is not given. */
  private List<double[]> measured(Trial trial, List<double[]> rows) {
    boolean mixture = trial.name().equals(Trial.MIXTURE);
    Options asking =
        trial
            .asking()
            .with(Option.COUNT, trial.batch())
            .with(
                Option.BOUNDS,
                IntStream.rangeClosed(1, trial.columns() - (mixture ? 1 : 0))
                    .mapToObj(j -> "x" + j + "=0:1")
                    .toList());
    if (unaided) {
      asking =
          asking.with(
              AdvicePlugin.SUBJECT_TO,
              asking.get(AdvicePlugin.SUBJECT_TO).orElse(List.of()).stream().skip(2).toList());
    }
    while (rows.size() < trial.measurements()) {
      List<double[]> targets = rows.stream().map(trial.targets()).toList();
      Table table = Table.of(rows.toArray(double[][]::new));
      for (int k = 0; k < targets.get(0).length; k++) {
        int target = k;
        table =
            table.with(
                Column.of("y" + (k + 1), targets.stream().mapToDouble(y -> y[target]).toArray()));
      }
      Table next =
          dkm.fit(
                  table,
                  mixture
                      ? Options.DEFAULTS.with(Option.CATEGORICAL, List.of("x5"))
                      : Options.DEFAULTS)
              .suggest(asking)
              .rows()
              .table();
      IntStream.range(0, next.rows())
          .forEach(
              row ->
                  rows.add(
                      next.columns().stream()
                          .mapToDouble(column -> Double.parseDouble(column.text(row)))
                          .toArray()));
    }
    return rows;
  }

  private int picks(Table rows, int seed) {
    double[] y =
        IntStream.range(0, rows.rows())
            .mapToDouble(row -> Double.parseDouble(rows.column("y").text(row)))
            .toArray();
    double fifth = DoubleStream.of(y).sorted().toArray()[y.length - 5];
    List<Integer> measured =
        new ArrayList<>(
            IntStream.of(KeyedRandom.of(seed, "starts").permutation(y.length))
                .limit(STARTS)
                .boxed()
                .toList());
    Table numbered =
        rows.with(Column.of("row", IntStream.range(0, y.length).asDoubleStream().toArray()));
    while (measured.stream().noneMatch(row -> y[row] >= fifth)) {
      Model model = dkm.fit(rows.select(Ints.toArray(measured)), Options.target("y"));
      Table next =
          (Table)
              model
                  .suggest(
                      numbered.select(
                          IntStream.range(0, y.length)
                              .filter(row -> !measured.contains(row))
                              .toArray()),
                      Options.DEFAULTS.with(Option.MAXIMISE, true))
                  .rows();
      measured.add(Integer.valueOf(next.column("row").text(0)));
    }
    return measured.size();
  }

  private static double median(double[] values) {
    return Quantiles.median().compute(values);
  }
}
