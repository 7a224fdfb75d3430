package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.core.Cost;
import dev.dkm.core.Dkm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "train", description = "Fits a model and saves it.")
final class Train extends TrainingAction {
  private static final int SECONDS_WORTH_KEEPING = 60;

  @CommandLine.Parameters(
      paramLabel = "DATA",
      description =
          "A table (CSV, workbook, Parquet, ARFF, LIBSVM or NumPy), or a folder of images or"
              + " Parquet files.")
  Path data;

  @CommandLine.Option(
      names = {"-o", "--output"},
      paramLabel = "MODEL",
      description = "Where to save the model.")
  @Nullable Path output;

  @CommandLine.Option(
      names = "--dry-run",
      description = "Estimate time and memory, and do not train.")
  boolean dryRun;

  private final long created = System.nanoTime();

  @Override
  List<OptionTopic> topics() {
    return List.of(OptionTopic.COLUMNS, OptionTopic.RUN, OptionTopic.TRAINING, OptionTopic.READING);
  }

  @Override
  void run(Dkm dkm, Console console) throws IOException {
    // The limit is for the whole command, of which starting has taken some.
    Options asked = options();
    Options given =
        asked
            .get(Option.TIME_LIMIT)
            .map(
                limit ->
                    asked.with(
                        Option.TIME_LIMIT,
                        Math.max(1, limit - (System.nanoTime() - created) / 1e9)))
            .orElse(asked);
    if (dryRun) {
      Cost cost = dkm.estimate(dkm.read(data, given, console), given, console);
      out()
          .println(
              "Training would take about "
                  + Console.duration(cost.time().toMillis() / 1e3)
                  + " and "
                  + cost.bytes() / 1_000_000
                  + " MB of memory.");
      return;
    }
    if (output == null) {
      throw new InputException("Say where to save the model with -o MODEL.");
    }
    checkOutput(output, data);
    Optional<Path> chosen = given.get(Option.CHECKPOINT).map(Path::of);
    Path folder = chosen.orElse(unusedFolder(output));
    Options options =
        chosen.isPresent()
            ? given
            : Options.DEFAULTS
                .with(Option.CHECKPOINT, folder.toString())
                .with(
                    Option.CHECKPOINT_AFTER,
                    given.get(Option.CHECKPOINT_EVERY).isPresent() ? 0 : SECONDS_WORTH_KEEPING)
                .with(given);
    train(console, folder, output, () -> dkm.fit(data, options, console));
    if (chosen.isEmpty() && Files.isDirectory(folder)) {
      PathUtils.deleteDirectory(folder);
    }
  }

  /** One that a killed run left without any work in it is taken over. */
  private static Path unusedFolder(Path output) {
    return IntStream.iterate(1, n -> n + 1)
        .mapToObj(n -> Path.of(output + ".checkpoint" + (n == 1 ? "" : "-" + n)))
        .filter(
            path ->
                !Files.isRegularFile(path)
                    && Stream.of(Objects.requireNonNullElse(path.toFile().list(), new String[0]))
                        .allMatch(name -> name.matches("run\\.ckpt|\\.lock|\\.dkm-.*\\.tmp")))
        .findFirst()
        .orElseThrow();
  }
}
