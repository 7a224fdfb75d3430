package dev.dkm.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "kills",
    description =
        "Kills training runs at random moments, resumes them, and compares the model files byte for"
            + " byte.")
final class Kills implements Callable<Integer> {
  @CommandLine.Option(names = "--runs", defaultValue = "10")
  int runs;

  @CommandLine.Parameters(
      paramLabel = "ARGUMENT",
      description = "What follows dkm train, after --.")
  List<String> arguments;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory("dkm-kills");
    try {
      Process unbroken = train(scratch, "unbroken");
      long begun = System.nanoTime();
      Processes.finish(unbroken);
      long millis = (System.nanoTime() - begun) / 1_000_000;
      Random random = new Random(0);
      int different = 0;
      for (int run = 0; run < runs; run++) {
        Process process = train(scratch, "run" + run);
        boolean killed = !process.waitFor(random.nextLong(millis * 4 / 5), TimeUnit.MILLISECONDS);
        process.destroyForcibly().waitFor();
        Path model = scratch.resolve("run" + run + ".dkm");
        String said =
            Processes.finish(
                Processes.dkm(
                    List.of(
                        "resume",
                        scratch.resolve("run" + run).toString(),
                        "-o",
                        model.toString())));
        boolean same = Files.mismatch(model, scratch.resolve("unbroken.dkm")) < 0;
        different += same ? 0 : 1;
        System.out.println(
            (killed ? "Killed. " : "Ended before the kill. ")
                + said.lines().filter(line -> line.startsWith("Resuming")).findFirst().orElseThrow()
                + (same ? " Identical." : " DIFFERENT."));
      }
      return different == 0 ? 0 : 1;
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
  }

  /** Returns once the data is read and the run exists. */
  private Process train(Path scratch, String name) throws IOException, InterruptedException {
    Process process =
        Processes.dkm(
            Stream.concat(
                    Stream.of(
                        "train",
                        "--checkpoint",
                        scratch.resolve(name).toString(),
                        "-o",
                        scratch.resolve(name + ".dkm").toString()),
                    arguments.stream())
                .toList());
    while (process.isAlive() && !Files.exists(scratch.resolve(name).resolve("run.ckpt"))) {
      Thread.sleep(10);
    }
    return process;
  }
}
