package dev.dkm.cli;

import dev.dkm.core.Dkm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;

/**
 * The flags that every command takes. They decide the plugins, and so what other flags there are.
 */
final class Setup {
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

  /** Picks these flags out of a command line, and leaves any fault in it to the full parse. */
  static Setup of(String... arguments) {
    Setup setup = new Setup();
    CommandLine line =
        new CommandLine(setup).setUnmatchedArgumentsAllowed(true).setExpandAtFiles(false);
    line.getCommandSpec().parser().collectErrors(true);
    line.parseArgs(arguments);
    return setup;
  }

  Dkm build() {
    Dkm.Builder builder = Dkm.builder().threads(threads);
    Path folder =
        Path.of(
            Objects.requireNonNullElse(
                System.getenv("DKM_PLUGINS"), System.getProperty("user.home") + "/.dkm/plugins"));
    if (Files.isDirectory(folder)) {
      builder.plugin(folder);
    }
    plugins.forEach(builder::plugin);
    return builder.build();
  }
}
