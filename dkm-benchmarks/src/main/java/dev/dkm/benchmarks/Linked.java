package dev.dkm.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "graphs", description = "Scores the defaults on a folder of graphs.")
final class Linked implements Callable<Integer> {
  private static final int POLL_MILLIS = 50;

  @CommandLine.Parameters(
      index = "0",
      paramLabel = "DIR",
      description =
          "Holds NAME.edges.csv.gz, and NAME.train.csv.gz and NAME.test.csv.gz, which both list all"
              + " nodes and have the target y.")
  Path folder;

  @CommandLine.Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "NAME",
      description = "The graphs.")
  List<String> names = new ArrayList<>();

  @CommandLine.Option(
      names = "--peer",
      paramLabel = "SCRIPT",
      description = "Takes DIR and NAME, and prints JSON with loss and cpuSeconds.")
  @Nullable Path script;

  @CommandLine.Mixin Peer peer = new Peer();
  private final Dkm dkm = Dkm.create();

  private record Trained(double loss, double seconds, String parts) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println(
        "| Graph | Loss | The peer's | At ν = ∞ | Processor seconds | The peer's | Parts |\n"
            + "|---".repeat(7)
            + "|");
    for (String name : names) {
      Trained ours = train(name);
      Trained fixed =
          train(name, "--nu=inf", "--learners=graph,graph-gp,neighbours,full-rank,boosting");
      JsonNode theirs =
          script == null ? MissingNode.getInstance() : peer.run(script, List.of(folder, name));
      System.out.println(
          String.format(
                  Locale.ROOT,
                  "| %s | %.3f | %.3f | %.3f | %.0f | %.0f | %s |",
                  name,
                  ours.loss,
                  theirs.path("loss").asDouble(Double.NaN),
                  fixed.loss,
                  ours.seconds,
                  theirs.path("cpuSeconds").asDouble(Double.NaN),
                  ours.parts)
              .replace("NaN", "-"));
    }
    return 0;
  }

  private Trained train(String name, String... more) throws IOException, InterruptedException {
    Path file = Files.createTempFile("dkm-graphs", ".dkm");
    String edges = folder.resolve(name + ".edges.csv.gz").toString();
    try {
      Process process =
          Processes.dkm(
              Stream.concat(
                      Stream.of(
                          "train",
                          folder.resolve(name + ".train.csv.gz").toString(),
                          "--target=y",
                          "--edges=" + edges,
                          "--output=" + file),
                      Stream.of(more))
                  .toList());
      CompletableFuture<Duration> used =
          CompletableFuture.supplyAsync(() -> processorTime(process));
      Processes.finish(process);
      Model model = dkm.load(file);
      Scores scores =
          model.evaluate(
              dkm.read(
                  folder.resolve(name + ".test.csv.gz"),
                  Options.of(Map.of("edges", edges), dkm.options()),
                  Listener.SILENT));
      return new Trained(
          Tables.loss(model, scores), used.join().toMillis() / 1e3, Tables.parts(model));
    } finally {
      Files.delete(file);
    }
  }

  /** A process that has ended tells nothing. */
  private static Duration processorTime(Process process) {
    Duration used = Duration.ZERO;
    while (process.isAlive()) {
      used = process.info().totalCpuDuration().orElse(used);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(POLL_MILLIS));
    }
    return used;
  }
}
