package dev.dkm.benchmarks;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Table;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "growth",
    description = "Trains the table defaults on ever more rows of Friedman's first function.")
final class Growth implements Callable<Integer> {
  @CommandLine.Option(
      names = "--rows",
      split = ",",
      paramLabel = "N",
      defaultValue = "5000,50000,500000")
  int[] sizes;

  @CommandLine.Option(
      names = "--uci",
      paramLabel = "CSV",
      description = "Use split 0 of this set from the uci benchmark's folder instead.")
  Path uci;

  @Override
  public Integer call() throws IOException {
    Dkm dkm = Dkm.create();
    Uci.Split split =
        uci == null
            ? new Uci.Split(
                friedman(IntStream.of(sizes).max().orElseThrow(), 1), friedman(20_000, 0))
            : Uci.Split.of(
                dkm,
                uci.toAbsolutePath().resolveSibling("."),
                uci.getFileName().toString().replace(".csv", ""),
                0);
    List<Integer> order =
        new ArrayList<>(IntStream.range(0, split.train().rows()).boxed().toList());
    Collections.shuffle(order, new Random(0));
    List<MemoryPoolMXBean> heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .toList();
    System.out.println(
        "| Rows | RMSE | 90% coverage | Seconds | Peak heap, MB |\n|---|---|---|---|---|");
    for (int size : sizes) {
      Dataset rows =
          split.train().select(order.stream().limit(size).mapToInt(row -> row).toArray());
      heap.forEach(MemoryPoolMXBean::resetPeakUsage);
      long begun = System.nanoTime();
      Model model = dkm.fit(rows, Options.target("y"));
      double seconds = (System.nanoTime() - begun) / 1e9;
      Scores scores = model.evaluate(split.test());
      System.out.printf(
          Locale.ROOT,
          "| %d | %.4g | %.1f%% | %.0f | %.0f |%n",
          rows.rows(),
          scores.get("rmse"),
          100 * scores.get("coverage90"),
          seconds,
          heap.stream().mapToLong(pool -> pool.getPeakUsage().getUsed()).sum() / 1e6);
    }
    return 0;
  }

  /** Five of the ten inputs matter, and the noise has a standard deviation of 1. */
  private static Table friedman(int rows, long seed) {
    Random random = new Random(seed);
    double[][] inputs =
        Stream.generate(() -> random.doubles(10).toArray()).limit(rows).toArray(double[][]::new);
    return Table.of(
        inputs,
        Stream.of(inputs)
            .mapToDouble(
                x ->
                    10 * Math.sin(Math.PI * x[0] * x[1])
                        + 20 * Math.pow(x[2] - 0.5, 2)
                        + 10 * x[3]
                        + 5 * x[4]
                        + random.nextGaussian())
            .toArray());
  }
}
