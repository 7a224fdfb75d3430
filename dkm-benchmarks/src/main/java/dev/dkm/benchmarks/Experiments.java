package dev.dkm.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Ints;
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
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "experiments",
    description =
        "Runs train and suggest in a loop on Branin's and Hartmann's functions, beside BoTorch.")
final class Experiments implements Callable<Integer> {
  private static final int STARTS = 10;
  private static final double[] DEPTHS = {1, 1.2, 3, 3.2};
  private static final double[][] SHARPNESS = {
    {10, 3, 17, 3.5, 1.7, 8},
    {0.05, 10, 17, 0.1, 8, 14},
    {3, 3.5, 1.7, 10, 17, 8},
    {17, 8, 0.05, 10, 0.1, 14}
  };
  private static final double[][] CENTRES = {
    {1312, 1696, 5569, 124, 8283, 5886},
    {2329, 4135, 8307, 3736, 1004, 9991},
    {2348, 1451, 3522, 2883, 3047, 6650},
    {4047, 8828, 8732, 5743, 1091, 381}
  };

  @CommandLine.Option(names = "--seeds", defaultValue = "10", description = "Default: 10.")
  int seeds;

  @CommandLine.Option(
      names = "--only",
      split = ",",
      defaultValue = "branin,hartmann",
      description = "branin, hartmann or both.")
  List<String> only;

  @CommandLine.Option(
      names = "--pick",
      paramLabel = "CSV",
      description =
          "Instead, count the rows picked from this table until one of the five highest y is.")
  @Nullable Path table;

  @CommandLine.Mixin Peer peer = new Peer();

  private final Dkm dkm = Dkm.create();

  /** To be minimised on the unit cube. */
  private record Problem(
      String name, int columns, int measurements, double least, ToDoubleFunction<double[]> value) {}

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
        "| Function | Measurements | Median regret | BoTorch's | Seconds a round, in one process"
            + " |\n"
            + "|---|---|---|---|---|");
    for (Problem problem :
        List.of(
            new Problem("branin", 2, 30, 0.397887, Experiments::branin),
            new Problem("hartmann", 6, 80, -3.32237, Experiments::hartmann))) {
      if (only.contains(problem.name)) {
        race(problem);
      }
    }
    return 0;
  }

  private void race(Problem problem) throws IOException {
    List<List<double[]>> starts =
        IntStream.range(0, seeds)
            .mapToObj(seed -> new Random(KeyedRandom.key(1, seed)))
            .map(
                random ->
                    Stream.generate(() -> random.doubles(problem.columns).toArray())
                        .limit(STARTS)
                        .toList())
            .toList();
    long begun = System.nanoTime();
    double[] regrets =
        starts.stream().mapToDouble(start -> regret(problem, new ArrayList<>(start))).toArray();
    double seconds = (System.nanoTime() - begun) / 1e9 / seeds / (problem.measurements - STARTS);
    String theirs =
        !peer.isPresent()
            ? "-"
            : String.format(
                Locale.ROOT,
                "%.3g",
                peer.run(
                            "experiments",
                            List.of(
                                problem.name,
                                problem.measurements,
                                new ObjectMapper().writeValueAsString(starts)))
                        .required("best")
                        .asDouble()
                    - problem.least);
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %.3g | %s | %.2f |%n",
        problem.name,
        problem.measurements,
        median(regrets),
        theirs,
        seconds);
  }

  private double regret(Problem problem, List<double[]> points) {
    Options goal =
        Options.DEFAULTS
            .with(Option.MINIMISE, true)
            .with(
                Option.BOUNDS,
                IntStream.rangeClosed(1, problem.columns).mapToObj(j -> "x" + j + "=0:1").toList());
    while (points.size() < problem.measurements) {
      Model model =
          dkm.fit(
              Table.of(
                  points.toArray(double[][]::new),
                  points.stream().mapToDouble(problem.value).toArray()),
              Options.DEFAULTS);
      points.add(
          ((Table) model.suggest(goal).rows())
              .columns().stream()
                  .mapToDouble(column -> Double.parseDouble(column.text(0)))
                  .toArray());
    }
    return points.stream().mapToDouble(problem.value).min().orElseThrow() - problem.least;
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

  private static double branin(double[] unit) {
    double a = 15 * unit[0] - 5;
    return Math.pow(15 * unit[1] - 5.1 * a * a / (4 * Math.PI * Math.PI) + 5 * a / Math.PI - 6, 2)
        + 10 * (1 - 1 / (8 * Math.PI)) * Math.cos(a)
        + 10;
  }

  private static double hartmann(double[] x) {
    return -IntStream.range(0, DEPTHS.length)
        .mapToDouble(
            i ->
                DEPTHS[i]
                    * Math.exp(
                        -IntStream.range(0, x.length)
                            .mapToDouble(
                                j -> SHARPNESS[i][j] * Math.pow(x[j] - CENTRES[i][j] / 1e4, 2))
                            .sum()))
        .sum();
  }
}
