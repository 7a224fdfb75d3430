package dev.dkm.benchmarks;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Ints;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "intervals",
    description = "Trains on many small draws from some tables, and scores on other rows of them.")
final class Intervals implements Callable<Integer> {
  private static final int SCORED = 400;

  @CommandLine.Parameters(
      arity = "1..*",
      paramLabel = "TABLE",
      description = "With a numeric column y, and well over the most rows.")
  List<Path> files = new ArrayList<>();

  @CommandLine.Option(
      names = "--rows",
      split = ",",
      paramLabel = "N",
      description = "Default: 8,15,30,60,200.")
  List<Integer> sizes = List.of(8, 15, 30, 60, 200);

  @CommandLine.Option(
      names = "--draws",
      paramLabel = "K",
      description = "From each table, for each size. Default: 10.")
  int draws = 10;

  @CommandLine.Option(names = "--seed", paramLabel = "S")
  int seed;

  /** The scores on new rows, and those that training gave. */
  private record Draw(Scores real, Optional<Scores> claimed) {
    double optimism() {
      return real.get("rmse") / claimed.orElseThrow().get("rmse");
    }
  }

  @Override
  public Integer call() {
    Dkm dkm = Dkm.builder().threads(1).build();
    List<Dataset> tables = files.stream().map(dkm::read).toList();
    System.out.println(
        "| Rows | 90% coverage | As `train` prints it | Log-likelihood, less that of guessing |"
            + " RMSE over the one printed | Its ninth decile |\n|---|---|---|---|---|---|");
    for (int size : sizes) {
      List<Draw> all =
          IntStream.range(0, draws * tables.size())
              .parallel()
              .mapToObj(k -> draw(dkm, tables.get(k % tables.size()), size, k))
              .toList();
      List<Draw> claiming = all.stream().filter(draw -> draw.claimed.isPresent()).toList();
      System.out.printf(
          Locale.ROOT,
          "| %d | %.1f%% | %.1f%% | %.3f | %.2f | %.2f |%n",
          size,
          100 * mean(all, draw -> draw.real.get("coverage90")),
          100 * mean(claiming, draw -> draw.claimed.orElseThrow().get("coverage90")),
          mean(
              all,
              draw ->
                  draw.real.get("logLikelihood")
                      - draw.real.baseline().getOrDefault("logLikelihood", Double.NaN)),
          Math.exp(mean(claiming, draw -> Math.log(draw.optimism()))),
          Quantiles.scale(10)
              .index(9)
              .compute(claiming.stream().mapToDouble(Draw::optimism).toArray()));
    }
    return 0;
  }

  private Draw draw(Dkm dkm, Dataset table, int size, int number) {
    List<Integer> rows = new ArrayList<>(IntStream.range(0, table.rows()).boxed().toList());
    Collections.shuffle(rows, new Random(Objects.hash(seed, size, number)));
    Model model =
        dkm.fit(
            table.select(Ints.toArray(rows.subList(0, size))),
            Options.target("y").with(Option.TASK, Task.REGRESSION));
    return new Draw(
        model.evaluate(
            table.select(Ints.toArray(rows.subList(size, Math.min(rows.size(), size + SCORED))))),
        model.info().validation());
  }

  private static double mean(List<Draw> draws, ToDoubleFunction<Draw> value) {
    return draws.stream().mapToDouble(value).average().orElse(Double.NaN);
  }
}
