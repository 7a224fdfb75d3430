package dev.dkm.benchmarks;

import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "stability",
    description =
        "Trains resnet20 in float32 from many seeds, over three values of nu and both image"
            + " kernels.")
final class Stability implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "DIR", description = "CIFAR-10's binaries.")
  Path folder;

  @CommandLine.Option(names = "--seeds", defaultValue = "20")
  int seeds;

  @CommandLine.Option(names = "--steps", defaultValue = "300")
  int steps;

  @CommandLine.Option(names = "--batch", defaultValue = "64")
  int batch;

  @Override
  public Integer call() {
    Dkm dkm = Dkm.create();
    Dataset train = dkm.read(folder);
    Dataset test =
        dkm.read(folder, Options.DEFAULTS.with(Option.SPLIT, "test"), Listener.SILENT)
            .select(IntStream.range(0, 1000).toArray());
    System.out.println(
        "| Seed | nu | Kernel | Accuracy | Log-likelihood | Back-offs and jitter |\n"
            + "|---|---|---|---|---|---|");
    for (int seed = 0; seed < seeds; seed++) {
      double nu = List.of(0.0, 0.001, 1.0).get(seed % 3);
      String kernel = seed % 2 == 0 ? "arccos" : "normalised-gaussian";
      AtomicInteger troubles = new AtomicInteger();
      Options options =
          Options.DEFAULTS
              .with(Option.PRESET, "resnet20")
              .with(Option.SEED, seed)
              .with(Option.NU, List.of(nu))
              .with(Option.KERNEL, Spec.of(kernel))
              .with(Option.STEPS, steps)
              .with(Option.BATCH, batch);
      Scores scores =
          dkm.fit(
                  train,
                  options,
                  new Listener() {
                    @Override
                    public void note(String message) {
                      troubles.addAndGet(message.contains("jitter") ? 1 : 0);
                    }

                    @Override
                    public void warning(String message) {
                      troubles.incrementAndGet();
                    }
                  })
              .evaluate(test);
      System.out.printf(
          Locale.ROOT,
          "| %d | %s | %s | %.3f | %.3f | %d |%n",
          seed,
          nu,
          kernel,
          scores.get("accuracy"),
          scores.get("logLikelihood"),
          troubles.get());
    }
    return 0;
  }
}
