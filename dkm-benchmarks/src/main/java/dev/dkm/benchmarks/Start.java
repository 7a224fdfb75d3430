package dev.dkm.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Times small jobs as whole processes. */
@Command(
    name = "start",
    description = "Times small jobs from start to exit, for each launcher in turn.")
final class Start implements Callable<Integer> {
  private static final int ROUNDS = 3;

  @CommandLine.Parameters(
      paramLabel = "LAUNCHER",
      arity = "1..*",
      description = "Such as ./dkm, or another release's.")
  List<String> launchers = new ArrayList<>();

  @CommandLine.Option(
      names = "--table",
      required = true,
      paramLabel = "CSV",
      description = "A small table.")
  String table = "";

  @CommandLine.Option(names = "--target", required = true, paramLabel = "COLUMN")
  String target = "";

  @CommandLine.Option(names = "--images", required = true, paramLabel = "DIR")
  String images = "";

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("dkm-start");
    try {
      String model = folder.resolve("model.dkm").toString();
      String row =
          Files.write(folder.resolve("row.csv"), Files.readAllLines(Path.of(table)).subList(0, 2))
              .toString();
      List<List<String>> jobs =
          List.of(
              List.of("train", table, "--target", target, "-o", model),
              List.of("predict", model, row),
              List.of("train", images, "--preset", "compact", "--steps", "5", "-o", model));
      double[][][] seconds = new double[launchers.size()][jobs.size()][ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < launchers.size(); i++) {
          for (int job = 0; job < jobs.size(); job++) {
            seconds[i][job][round] = time(launchers.get(i), jobs.get(job));
          }
        }
      }
      System.out.println(
          "| Median seconds | Train on the table | Predict one row | Five steps of compact |\n"
              + "|---|---|---|---|");
      for (int i = 0; i < launchers.size(); i++) {
        System.out.println(
            Stream.of(seconds[i])
                .map(
                    times ->
                        String.format(
                            Locale.ROOT,
                            "%.2f",
                            Arrays.stream(times).sorted().toArray()[ROUNDS / 2]))
                .collect(Collectors.joining(" | ", "| " + launchers.get(i) + " | ", " |")));
      }
      return 0;
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static double time(String launcher, List<String> arguments)
      throws IOException, InterruptedException {
    ProcessBuilder process =
        new ProcessBuilder(Stream.concat(Stream.of(launcher), arguments.stream()).toList());
    process.environment().keySet().removeAll(List.of("DKM_MAIN", "DKM_MODULE", "DKM_LIB"));
    long begun = System.nanoTime();
    Processes.finish(process.redirectErrorStream(true).start());
    return (System.nanoTime() - begun) / 1e9;
  }
}
