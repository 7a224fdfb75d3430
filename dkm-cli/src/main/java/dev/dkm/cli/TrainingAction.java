package dev.dkm.cli;

import dev.dkm.api.Model;
import dev.dkm.files.AtomicFile;
import dev.dkm.files.RunLock;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A command that trains a model and saves it. Ctrl-C saves a checkpoint first. */
abstract class TrainingAction extends Action {
  final void train(Console console, Path checkpoint, Path output, Supplier<Model> training) {
    Optional<RunLock> lock = lock(output);
    CountDownLatch ended = new CountDownLatch(1);
    Thread hook =
        new Thread(
            () -> {
              console.stop();
              try {
                ended.await(2, TimeUnit.MINUTES);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    Runtime.getRuntime().addShutdownHook(hook);
    long begun = System.nanoTime();
    try {
      Model model = training.get();
      console.close();
      model.save(output);
      Summary.scores(model.info()).forEach(out()::println);
      out().flush();
      console.note(
          "Saved "
              + output
              + " after "
              + Console.duration((System.nanoTime() - begun) / 1e9)
              + ".");
    } catch (CancellationException | UncheckedIOException e) {
      if (Files.exists(checkpoint.resolve("run.ckpt"))) {
        console.note(
            "To carry on"
                + (e instanceof UncheckedIOException ? ", once that is mended" : "")
                + ": dkm resume "
                + quoted(checkpoint)
                + " -o "
                + quoted(output)
                + setup.plugins.stream()
                    .map(jar -> " --plugin " + quoted(jar))
                    .collect(Collectors.joining()));
      }
      throw e;
    } finally {
      lock.ifPresent(RunLock::close);
      ended.countDown();
      if (!console.shouldStop()) {
        Runtime.getRuntime().removeShutdownHook(hook);
      }
    }
  }

  /** Keeps other runs from a model's path. */
  static Optional<RunLock> lock(Path output) {
    return Optional.of(output)
        .filter(path -> !AtomicFile.isDevice(path))
        .map(path -> new RunLock(path.resolveSibling("." + path.getFileName() + ".lock"), path));
  }

  private static String quoted(Path path) {
    return path.toString().matches("[\\w./-]+")
        ? path.toString()
        : "'" + path.toString().replace("'", "'\\''") + "'";
  }
}
