package dev.dkm.benchmarks;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Predictions;
import dev.dkm.api.data.Dataset;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "uncertainty",
    description = "Measures how useful an image classifier's uncertainty is.")
final class Uncertainty implements Callable<Integer> {
  @CommandLine.Parameters(index = "0", paramLabel = "MODEL")
  Path file;

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "DATA",
      description = "The model's own kind of images.")
  Path own;

  @CommandLine.Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "OTHER",
      description = "Images of another kind.")
  @Nullable Path other;

  @Override
  public Integer call() {
    Dkm dkm = Dkm.create();
    Options test = Options.DEFAULTS.with(Option.SPLIT, "test");
    Model model = dkm.load(file);
    Dataset data = dkm.read(own, test, Listener.SILENT);
    System.out.println(model.evaluate(data).metrics());
    Predictions predictions = model.predict(data);
    double[] entropy = entropies(predictions);
    List<Integer> surest =
        IntStream.range(0, entropy.length)
            .boxed()
            .sorted(Comparator.comparingDouble(row -> entropy[row]))
            .toList();
    for (int aside : new int[] {1, 5, 10, 20}) {
      double accuracy =
          surest.stream()
              .limit(entropy.length * (100L - aside) / 100)
              .mapToInt(
                  row ->
                      predictions.label(row).equals(predictions.actualLabel(row).orElseThrow())
                          ? 1
                          : 0)
              .average()
              .orElseThrow();
      System.out.printf(
          Locale.ROOT, "Accuracy without the least certain %d%%: %.4f%n", aside, accuracy);
    }
    if (other != null) {
      double[] strange = entropies(model.predict(dkm.read(other, test, Listener.SILENT)));
      double area =
          DoubleStream.of(strange)
              .map(
                  x ->
                      DoubleStream.of(entropy)
                          .map(y -> (1 + Math.signum(x - y)) / 2)
                          .average()
                          .orElseThrow())
              .average()
              .orElseThrow();
      System.out.printf(
          Locale.ROOT, "AUROC of the entropy for telling the other images apart: %.4f%n", area);
    }
    return 0;
  }

  private static double[] entropies(Predictions predictions) {
    return IntStream.range(0, predictions.rows())
        .mapToDouble(
            row -> DoubleStream.of(predictions.probabilities(row)).map(p -> -p * Math.log(p)).sum())
        .toArray();
  }
}
