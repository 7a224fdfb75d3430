package dev.dkm.benchmarks;

import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Comparison;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "uci",
    description = "Scores the table defaults on the standard splits of nine regression sets.")
final class Uci implements Callable<Integer> {
  @CommandLine.Parameters(
      paramLabel = "DIR",
      description =
          "Holds NAME.csv, with the target y, and NAME.test-rows.txt, with a line of 0-based rows"
              + " for each split.")
  Path folder;

  @CommandLine.Option(
      names = "--sets",
      split = ",",
      paramLabel = "NAME=SPLITS",
      defaultValue =
          "boston=20,concrete=20,energy=20,wine=20,yacht=20,kin8nm=5,naval=5,power=5,protein=2")
  Map<String, Integer> sets;

  @CommandLine.Option(
      names = "--set",
      paramLabel = "OPTION=VALUE",
      description = "Overrides a default, as in model=gp.")
  Map<String, String> overrides = new HashMap<>();

  /** A table's training and test rows. */
  record Split(Dataset train, Dataset test) {
    static Split of(Dkm dkm, Path folder, String name, int index) throws IOException {
      Dataset all = dkm.read(folder.resolve(name + ".csv"));
      Set<Integer> test =
          Stream.of(
                  Files.readAllLines(folder.resolve(name + ".test-rows.txt"))
                      .get(index)
                      .strip()
                      .split("\\s+"))
              .map(Integer::valueOf)
              .collect(Collectors.toSet());
      return new Split(
          all.select(IntStream.range(0, all.rows()).filter(row -> !test.contains(row)).toArray()),
          all.select(IntStream.range(0, all.rows()).filter(test::contains).toArray()));
    }
  }

  @Override
  public Integer call() throws IOException {
    Dkm dkm = Dkm.create();
    Options options = Options.target("y").with(Options.of(overrides, dkm.options()));
    System.out.println(
        "| Set | Splits | RMSE | Log-likelihood | 90% coverage | DKM's share | Seconds a split |\n"
            + "|---|---|---|---|---|---|---|");
    for (Map.Entry<String, Integer> set : sets.entrySet()) {
      List<Scores> scores = new ArrayList<>();
      double share = 0;
      long begun = System.nanoTime();
      for (int index = 0; index < set.getValue(); index++) {
        Split split = Split.of(dkm, folder, set.getKey(), index);
        Model model = dkm.fit(split.train(), options);
        share += Tables.deepShare(model.info()) / set.getValue();
        scores.add(model.evaluate(split.test()));
        System.err.println(set.getKey() + " " + index + " " + scores.get(index).metrics());
      }
      Comparison all =
          new Comparison(
              set.getKey(), Optional.empty(), scores, Duration.ofNanos(System.nanoTime() - begun));
      System.out.printf(
          Locale.ROOT,
          "| %s | %d | %.3g +/- %.1g | %.3f +/- %.2f | %.1f%% | %.0f%% | %.0f |%n",
          set.getKey(),
          scores.size(),
          all.mean("rmse"),
          all.standardError("rmse"),
          all.mean("logLikelihood"),
          all.standardError("logLikelihood"),
          100 * all.mean("coverage90"),
          100 * share,
          all.time().toMillis() / 1e3 / scores.size());
    }
    return 0;
  }
}
