package dev.dkm.benchmarks;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Images;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "nu", description = "Trains one model for each nu, from the deep kernel down.")
final class NuSweep implements Callable<Integer> {
  @CommandLine.Parameters(
      paramLabel = "DATA",
      description =
          "A folder of images with both splits, or a UCI set's CSV file, whose split 0 is used.")
  Path data;

  @CommandLine.Option(names = "--nu", split = ",", defaultValue = "inf,100,10,1,0.1,0.001")
  List<String> values;

  @CommandLine.Option(names = "--set", paramLabel = "OPTION=VALUE")
  Map<String, String> overrides = new HashMap<>();

  @Override
  public Integer call() throws IOException {
    Dkm dkm = Dkm.create();
    Uci.Split split =
        Files.isDirectory(data)
            ? new Uci.Split(
                dkm.read(data),
                dkm.read(data, Options.DEFAULTS.with(Option.SPLIT, "test"), Listener.SILENT))
            : Uci.Split.of(
                dkm,
                data.resolveSibling("."),
                String.valueOf(data.getFileName()).replace(".csv", ""),
                0);
    String metric = split.train() instanceof Images ? "accuracy" : "rmse";
    System.out.println("| nu | " + metric + " | Log-likelihood |\n|---|---|---|");
    for (String nu : values) {
      Scores scores =
          dkm.fit(
                  split.train(),
                  Options.of(overrides, dkm.options()).with(Options.of(Map.of("nu", nu))))
              .evaluate(split.test());
      System.out.printf(
          Locale.ROOT,
          "| %s | %.4g | %.3f |%n",
          nu,
          scores.get(metric),
          scores.get("logLikelihood"));
    }
    return 0;
  }
}
