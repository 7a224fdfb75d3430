package dev.dkm.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "speed",
    description = "Runs the JMH benchmarks, beside the same work in PyTorch if --python is given.")
final class Speed implements Callable<Integer> {
  @CommandLine.Option(
      names = "--baseline",
      paramLabel = "SCRIPT",
      description = "Another baseline than the module's own steps.py, for conv and dense.")
  @Nullable Path baseline;

  @CommandLine.Option(
      names = "--images",
      paramLabel = "DIR",
      description = "CIFAR's folder, to compare a real training's steps with the workload's.")
  @Nullable Path images;

  @CommandLine.Mixin Peer torch = new Peer();

  @CommandLine.Option(
      names = "--only",
      split = ",",
      defaultValue = "conv-1,conv-2,conv-4,pooled,dense-256,details,primitives")
  List<String> parts;

  @Override
  public Integer call() throws IOException, RunnerException {
    List<String> workloads =
        parts.stream()
            .filter(part -> !part.equals("details") && !part.equals("primitives"))
            .toList();
    if (!workloads.isEmpty()) {
      workloads(workloads);
    }
    if (parts.contains("details")) {
      details();
    }
    if (parts.contains("primitives")) {
      primitives();
    }
    return 0;
  }

  private void workloads(List<String> workloads) throws IOException, RunnerException {
    System.out.println(
        "| Workload | Train /s | Share of the peak | Predict /s | Peak MB | Bytes allocated a step"
            + " |"
            + (!isCompared()
                ? ""
                : " PyTorch: train, predict, MB | Train ratio | Predict ratio |"));
    System.out.println("|---".repeat(!isCompared() ? 6 : 9) + "|");
    double peak = 2 * peak();
    for (String workload : workloads) {
      workload(workload, peak);
    }
  }

  private void workload(String workload, double peak) throws IOException, RunnerException {
    Jmh train = step(workload, "train");
    Jmh predict = step(workload, "predict");
    double trained = Workload.batchSize(workload) / train.seconds();
    double predicted = Workload.batchSize(workload) / predict.seconds();
    System.out.printf(
        Locale.ROOT,
        "| %s | %.0f | %.0f%% | %.0f | %.0f | %.0f |",
        workload,
        trained,
        100 * trained * new Workload(workload, 2).work() / peak,
        predicted,
        Math.max(train.megabytes(), predict.megabytes()),
        train.allocated());
    if (isCompared()) {
      String[] words = workload.split("-", -1);
      List<String> arguments =
          words.length == 1
              ? List.of(workload)
              : List.of(words[0], words[0].equals("conv") ? "--scale" : "--inducing", words[1]);
      JsonNode peer =
          baseline == null || words.length == 1
              ? torch.run("steps", arguments)
              : torch.run(baseline, arguments);
      double peerTrained = peer.required("trainPerSecond").asDouble();
      double peerPredicted = peer.required("predictPerSecond").asDouble();
      System.out.printf(
          Locale.ROOT,
          " %.0f, %.0f, %s | %.2f | %.2f |",
          peerTrained,
          peerPredicted,
          peer.required("peakMegabytes"),
          trained / peerTrained,
          predicted / peerPredicted);
    }
    System.out.println();
  }

  private boolean isCompared() {
    return baseline != null || torch.isPresent();
  }

  private void details() throws RunnerException {
    System.out.println("\n| Measure | Result |\n|---|---|");
    for (String name : List.of("conv-1", Workload.POOLED)) {
      Workload workload = new Workload(name, 2);
      double gain = new Turns(workload).ratio(new Workload(name, 1));
      row(name + " training, 2 threads over 1", "%.2f", gain);
      row(name + " step, serial share", "%.1f%%", 100 * workload.serialShare() / gain);
    }
    row(
        "dense-256 step, a plugin's kernel over the built-in",
        "%.2f",
        new Turns(new Workload("dense-256", 2)).ratio(new Workload("dense-256-outside", 2)));
    if (images != null) {
      row(
          "A step on real images, over the workload's",
          "%.2f",
          new Turns(new Workload(Workload.POOLED, 2)).ratio(images));
    }
    row("One row's prediction", "%.0f microseconds", 1e6 * brief("OneRow.predict", flags -> flags));
  }

  private static void primitives() throws RunnerException {
    System.out.println("\n| Primitive | Result |\n|---|---|");
    row("Peak of one core", "%.0f GFLOP/s", peak() / 1e9);
    Map<String, UnaryOperator<List<String>>> arithmetics = new LinkedHashMap<>();
    arithmetics.put("", flags -> flags);
    arithmetics.put(
        ", 128-bit vectors",
        flags -> Stream.concat(flags.stream(), Stream.of("-XX:MaxVectorSize=16")).toList());
    arithmetics.put(
        ", plain loops",
        flags ->
            flags.stream()
                .filter(flag -> !flag.matches(".*jdk\\.(internal\\.module|incubator).*"))
                .toList());
    for (Map.Entry<String, UnaryOperator<List<String>>> arithmetic : arithmetics.entrySet()) {
      row(
          "Direct 5x5 convolution" + arithmetic.getKey(),
          "%.1f GFLOP/s",
          Primitives.CONVOLUTION_5 / brief("Primitives.convolution5", arithmetic.getValue()) / 1e9);
    }
    row(
        "Winograd 3x3 convolution, counted as direct",
        "%.0f GFLOP/s",
        Primitives.CONVOLUTION_3 / brief("Primitives.convolution3", flags -> flags) / 1e9);
    double around = brief("Primitives.identity", flags -> flags);
    for (String function : List.of("exp", "log", "arccos")) {
      row(
          function + " of one element",
          "%.2f ns",
          1e9 * (brief("Primitives." + function, flags -> flags) - around) / Primitives.ELEMENTS);
    }
  }

  /** One core's float32 operations in a second. */
  private static double peak() throws RunnerException {
    return Peak.work() / brief("Peak.multiplyAdd", flags -> flags);
  }

  private static Jmh step(String workload, String work) throws RunnerException {

    return Jmh.run(
        "Steps.batch",
        work.equals("train") ? 24 : 12,
        workload.equals("conv-4") ? 5 : workload.equals("conv-2") ? 8 : 15,
        Map.of("workload", workload, "work", work),
        flags -> flags);
  }

  private static double brief(String benchmark, UnaryOperator<List<String>> flags)
      throws RunnerException {
    return Jmh.run(benchmark, 4, 10, Map.of(), flags).seconds();
  }

  private static void row(String measure, String format, double value) {
    System.out.println("| " + measure + " | " + String.format(Locale.ROOT, format, value) + " |");
  }
}
