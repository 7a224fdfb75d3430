package dev.dkm.benchmarks;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "updates",
    description = "Adds a fifth more rows to a model, and compares that with training again.")
final class Updates implements Callable<Integer> {
  @CommandLine.Parameters(index = "0", paramLabel = "DIR", description = "As for tables.")
  Path folder;

  @CommandLine.Parameters(index = "1..*", paramLabel = "NAME", description = "The tables.")
  List<String> names = new ArrayList<>();

  @Override
  public Integer call() {
    Dkm dkm = Dkm.create();
    System.out.println(
        "| Table | Loss before | After `update` | After a refit | Seconds: `update` | Refit |\n"
            + "|---|---|---|---|---|---|");
    for (String name : names) {
      Dataset all = dkm.read(folder.resolve(name + ".train.csv.gz"));
      Dataset test = dkm.read(folder.resolve(name + ".test.csv.gz"));
      int first = all.rows() * 5 / 6;
      Model before = dkm.fit(all.select(IntStream.range(0, first).toArray()), Options.target("y"));
      long begun = System.nanoTime();
      Model updated =
          dkm.update(
              before, all.select(IntStream.range(first, all.rows()).toArray()), Listener.SILENT);
      long middle = System.nanoTime();
      Model refitted = dkm.fit(all, Options.target("y"));
      double seconds = (System.nanoTime() - middle) / 1e9;
      ToDoubleFunction<Model> loss = model -> Tables.loss(model, model.evaluate(test));
      System.out.printf(
          Locale.ROOT,
          "| %s | %.4g | %.4g | %.4g | %.1f | %.1f |%n",
          name,
          loss.applyAsDouble(before),
          loss.applyAsDouble(updated),
          loss.applyAsDouble(refitted),
          (middle - begun) / 1e9,
          seconds);
    }
    return 0;
  }
}
