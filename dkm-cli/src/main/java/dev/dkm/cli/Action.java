package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import dev.dkm.core.internal.io.AtomicFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What every command shares. */
abstract class Action implements Callable<Integer> {
  @CommandLine.Spec CommandSpec spec;

  @CommandLine.Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads; they change no result. Default: all.")
  int threads = Runtime.getRuntime().availableProcessors();

  @CommandLine.Option(
      names = "--plugin",
      paramLabel = "JAR",
      description = "A plugin's jar, or a folder of them. Repeatable.")
  List<Path> plugins = new ArrayList<>();

  @CommandLine.Option(names = "--debug", description = "Show stack traces.")
  boolean debug;

  abstract void run(Dkm dkm, Console console) throws IOException;

  /** The tables of {@link Flags} that the command takes. */
  List<String> flags() {
    return List.of();
  }

  @Override
  public final Integer call() throws IOException {
    Dkm.Builder builder = Dkm.builder().threads(threads);
    Path folder =
        Path.of(
            Objects.requireNonNullElse(
                System.getenv("DKM_PLUGINS"), System.getProperty("user.home") + "/.dkm/plugins"));
    if (Files.isDirectory(folder)) {
      builder.plugin(folder);
    }
    plugins.forEach(builder::plugin);
    try (Console console = new Console(spec.commandLine().getErr())) {
      run(builder.build(), console);
    }
    return 0;
  }

  final Options options() {
    return Flags.read(spec);
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  /** Refuses an output that cannot be written, or that is one of the inputs. */
  static void checkOutput(Path output, Path... inputs) throws IOException {
    AtomicFile.check(output);
    for (Path input : inputs) {
      if (Files.isRegularFile(output) && Files.exists(input) && Files.isSameFile(output, input)) {
        throw new InputException("%s is also an input; give -o another path.", output);
      }
    }
  }
}
