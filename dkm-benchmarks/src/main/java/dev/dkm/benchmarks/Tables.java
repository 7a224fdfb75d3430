package dev.dkm.benchmarks;

import com.google.common.base.Suppliers;
import dev.dkm.api.Model;
import dev.dkm.api.ModelInfo;
import dev.dkm.api.Predictions;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "tables",
    description = "Scores the defaults on a folder of tables, beside CatBoost's.")
final class Tables implements Callable<Integer> {
  private static final String TRAIN = ".train.csv.gz";

  @CommandLine.Parameters(
      paramLabel = "DIR",
      description = "Holds NAME.train.csv.gz and NAME.test.csv.gz, with the target y.")
  Path folder;

  @CommandLine.Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Default: all tables.")
  List<String> only = new ArrayList<>();

  @CommandLine.Option(
      names = "--ablate",
      description = "Also train the blend without any learned Gram matrix.")
  boolean ablate;

  @CommandLine.Mixin Peer peer = new Peer();

  @CommandLine.Option(
      names = "--plugin",
      paramLabel = "JAR",
      description = "A plugin for --beside.")
  List<Path> plugins = new ArrayList<>();

  @CommandLine.Option(
      names = "--beside",
      split = " ",
      paramLabel = "OPTIONS",
      description = "In place of CatBoost, train again with these options of dkm train.")
  List<String> beside = new ArrayList<>();

  private final Supplier<Dkm> dkm =
      Suppliers.memoize(
          () -> {
            Dkm.Builder builder = Dkm.builder();
            plugins.forEach(builder::plugin);
            return builder.build();
          });

  /** A model that the dkm command trained, and the seconds that its process took. */
  private record Trained(Model model, Scores scores, double seconds, long bytes) {
    double loss() {
      return Tables.loss(model, scores);
    }
  }

  static double loss(Model model, Scores scores) {
    return model.info().task() == Task.REGRESSION
        ? scores.get("rmse")
        : -scores.get("logLikelihood");
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!beside.isEmpty()) {
      compare();
      return 0;
    }
    System.out.println(
        "| Table | Rows | Loss | CatBoost's | Ratio | Coverage, or calibration error | DKM's share"
            + " | Loss without Gram layers | Seconds | CatBoost's | MB | µs a row |\n"
            + "|---".repeat(12)
            + "|");
    List<Double> ratios = new ArrayList<>();
    List<Double> gains = new ArrayList<>();
    for (String name : names()) {
      Path train = folder.resolve(name + TRAIN);
      Path test = folder.resolve(name + ".test.csv.gz");
      Trained ours = train(train, test, List.of());
      ModelInfo info = ours.model.info();
      double without =
          ablate
              ? train(train, test, List.of("--learners", "full-rank,boosting", "--nu", "inf"))
                  .loss()
              : Double.NaN;
      long begun = System.nanoTime();
      double theirs =
          peer.isPresent()
              ? peer.run("boosting", List.of(train, test, info.task()))
                  .path("loss")
                  .asDouble(Double.NaN)
              : Double.NaN;
      double seconds = peer.isPresent() ? (System.nanoTime() - begun) / 1e9 : Double.NaN;
      ratios.add(ours.loss() / theirs);
      gains.add(ours.loss() / without);
      System.out.println(
          String.format(
                  Locale.ROOT,
                  "| %s | %s | %.4g | %.4g | %.2f | %.1f%% | %.0f%% | %.4g | %.1f | %.1f | %.1f |"
                      + " %.0f |",
                  name,
                  info.provenance().get("rows"),
                  ours.loss(),
                  theirs,
                  ours.loss() / theirs,
                  100 * ours.scores.get(info.task() == Task.REGRESSION ? "coverage90" : "ece"),
                  100 * deepShare(info),
                  without,
                  ours.seconds,
                  seconds,
                  ours.bytes / 1e6,
                  microseconds(ours.model, dkm.get().read(test)))
              .replace("NaN", "-"));
    }
    System.out.println(
        String.format(
                Locale.ROOT,
                "%nBetter than CatBoost on %d of %d. Geometric mean of the loss over CatBoost's:"
                    + " %.3f; over that without Gram layers: %.3f.",
                ratios.stream().filter(ratio -> ratio < 1).count(),
                ratios.stream().filter(ratio -> !Double.isNaN(ratio)).count(),
                geometricMean(ratios),
                geometricMean(gains))
            .replace("NaN", "-"));
    return 0;
  }

  private void compare() throws IOException, InterruptedException {
    System.out.println(
        "| Table | The default's loss | With the options | Ratio | Parts |\n"
            + "|---".repeat(5)
            + "|");
    List<String> options =
        Stream.concat(plugins.stream().map(jar -> "--plugin=" + jar), beside.stream()).toList();
    List<Double> ratios = new ArrayList<>();
    for (String name : names()) {
      Path train = folder.resolve(name + TRAIN);
      Path test = folder.resolve(name + ".test.csv.gz");
      double usual = train(train, test, List.of()).loss();
      Trained other = train(train, test, options);
      ratios.add(other.loss() / usual);
      System.out.println(
          String.format(
              Locale.ROOT,
              "| %s | %.4g | %.4g | %.3f | %s |",
              name,
              usual,
              other.loss(),
              other.loss() / usual,
              parts(other.model)));
    }
    System.out.println(
        String.format(Locale.ROOT, "%nGeometric mean of the ratio: %.3f.", geometricMean(ratios)));
  }

  static String parts(Model model) {
    return model.info().parts().stream()
        .map(part -> part.model() + " " + Math.round(100 * part.share()) + "%")
        .collect(Collectors.joining(", "));
  }

  /** That of the DKMs on inducing points. */
  static double deepShare(ModelInfo info) {
    return info.parts().stream()
        .filter(part -> Set.of("sparse", "signal").contains(part.model()))
        .mapToDouble(ModelInfo.Part::share)
        .sum();
  }

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(path -> path.getFileName().toString())
          .filter(name -> name.endsWith(TRAIN))
          .map(name -> name.replace(TRAIN, ""))
          .filter(name -> only.isEmpty() || only.contains(name))
          .sorted()
          .toList();
    }
  }

  private Trained train(Path train, Path test, List<String> options)
      throws IOException, InterruptedException {
    Path file = Files.createTempFile("dkm-tables", ".dkm");
    try {
      long begun = System.nanoTime();
      Processes.finish(
          Processes.dkm(
              Stream.concat(
                      Stream.of("train", train.toString(), "--target", "y", "-o", file.toString()),
                      options.stream())
                  .toList()));
      double seconds = (System.nanoTime() - begun) / 1e9;
      Model model = dkm.get().load(file);
      return new Trained(model, model.evaluate(dkm.get().read(test)), seconds, Files.size(file));
    } finally {
      Files.delete(file);
    }
  }

  /** The median time to predict a single row, once the code is warm. */
  private static double microseconds(Model model, Dataset rows) {
    double[] times = new double[1500];
    for (int i = 0; i < times.length; i++) {
      Dataset row = rows.select(i % rows.rows());
      long begun = System.nanoTime();
      Predictions predictions = model.predict(row);
      Objects.requireNonNull(
          model.info().task() == Task.REGRESSION ? predictions.estimate(0) : predictions.label(0));
      times[i] = (System.nanoTime() - begun) / 1e3;
    }
    return Arrays.stream(times).skip(1000).sorted().skip(250).findFirst().orElseThrow();
  }

  private static double geometricMean(List<Double> values) {
    return Math.exp(values.stream().mapToDouble(Math::log).average().orElse(Double.NaN));
  }
}
