package dev.dkm.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import dev.dkm.core.Dkm;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "race",
    description =
        "Gives dkm train and a small convolutional network the same time, and scores both.")
final class Race implements Callable<Integer> {
  @CommandLine.Parameters(
      index = "0",
      paramLabel = "DATA",
      description = "A folder of images with both splits.")
  Path data;

  @CommandLine.Parameters(
      index = "1..*",
      paramLabel = "ARGUMENT",
      description = "More for dkm train, after --.")
  List<String> more = new ArrayList<>();

  @CommandLine.Option(
      names = "--seconds",
      split = ",",
      defaultValue = "120,300,1200",
      description =
          "Time limits. With 0, dkm runs its default, and the network gets as long as that took.")
  List<Integer> limits;

  @CommandLine.Mixin Peer torch = new Peer();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory("dkm-race");
    try {
      System.out.println(
          "| Limit, s | Took, s | Accuracy | Log-likelihood | Calibration error | The network's"
              + " accuracy | Its log-likelihood |\n"
              + "|---|---|---|---|---|---|---|");
      for (int limit : limits) {
        race(limit, scratch);
      }
      return 0;
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
  }

  private void race(int limit, Path scratch) throws IOException, InterruptedException {
    Path file = scratch.resolve("model.dkm");
    List<String> train = new ArrayList<>(List.of("train", data.toString(), "-o", file.toString()));
    train.addAll(limit > 0 ? List.of("--time-limit", Integer.toString(limit)) : List.of());
    train.addAll(more);
    long begun = System.nanoTime();
    String said = Processes.finish(Processes.dkm(train));
    double seconds = (System.nanoTime() - begun) / 1e9;
    said.lines().filter(line -> line.startsWith("To repeat")).forEach(System.err::println);
    Dkm dkm = Dkm.create();
    Model model = dkm.load(file);
    Images test =
        (Images) dkm.read(data, Options.DEFAULTS.with(Option.SPLIT, "test"), Listener.SILENT);
    Scores scores = model.evaluate(test);
    String other = "| |";
    if (torch.isPresent()) {
      Shape shape = test.shape();
      List<String> classes = model.info().classes();
      JsonNode peer =
          torch.run(
              "network",
              List.of(
                  export((Images) dkm.read(data), classes, scratch.resolve("train")),
                  export(test, classes, scratch.resolve("test")),
                  "--shape",
                  shape.height(),
                  shape.width(),
                  shape.columns(),
                  "--seconds",
                  limit > 0 ? limit : seconds));
      other =
          String.format(
              Locale.ROOT,
              "%.2f%% | %.3f |",
              100 * peer.required("accuracy").asDouble(),
              peer.required("logLikelihood").asDouble());
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %.0f | %.2f%% | %.3f | %.2f%% | %s%n",
        limit > 0 ? limit : "none",
        seconds,
        100 * scores.get("accuracy"),
        scores.get("logLikelihood"),
        100 * scores.get("ece"),
        other);
  }

  /** For each image, its class in two bytes and then its pixels. */
  private static Path export(Images images, List<String> classes, Path file) throws IOException {
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      for (int row = 0; row < images.rows(); row++) {
        out.writeShort(classes.indexOf(images.get(row).label()));
        out.write(images.get(row).pixels());
      }
    }
    return file;
  }
}
