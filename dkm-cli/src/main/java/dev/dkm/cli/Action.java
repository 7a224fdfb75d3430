package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.OptionTopic;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import dev.dkm.files.AtomicFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What every command shares. */
abstract class Action implements Callable<Integer> {
  @CommandLine.Spec CommandSpec spec;

  @CommandLine.Mixin Setup setup;

  private @Nullable Dkm loaded;

  abstract void run(Dkm dkm, Console console) throws IOException;

  /** The topics of the options that the command takes, in the order of its help. */
  List<OptionTopic> topics() {
    return List.of();
  }

  /** Its options from other topics, which come first. */
  List<Option<?>> own() {
    return List.of();
  }

  /** Options of its topics for which it has a flag of its own. */
  List<Option<?>> replaced() {
    return List.of();
  }

  /** Loads the plugins ahead of parsing, and gives the command its options' flags. */
  final void prepare(String... arguments) {
    if (!topics().isEmpty()) {
      loaded = Setup.of(arguments).build();
      Flags.addTo(spec, flags());
    }
  }

  @Override
  public final Integer call() throws IOException {

    try (Console console = new Console(spec.commandLine().getErr())) {
      run(dkm(), console);
    }
    return 0;
  }

  final Options options() {
    return Flags.read(spec, flags(), dkm());
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  /**
   * The options for applying a model: those that its training settled, and the test split by
   * default.
   */
  final Options optionsFor(Model model) {
    Options usual = model.info().reading().with(Option.SPLIT, "test");
    // A config that was written for training may hold a limit.
    return usual.with(options()).without(Option.LIMIT);
  }

  /**
   * Refuses an output that cannot be written, or that is one of these inputs or any file that the
   * flags name.
   */
  final void checkOutput(Path output, Path... inputs) throws IOException {
    AtomicFile.check(output);
    List<Path> all = new ArrayList<>(List.of(inputs));
    all.addAll(setup.plugins);
    if (!topics().isEmpty()) {
      Flags.config(spec).ifPresent(all::add);
      Options given = options();
      dkm().options().stream()
          .filter(option -> option.isPath() || option == Option.VALIDATION)
          .forEach(
              option -> given.get(option).ifPresent(path -> all.add(Path.of(path.toString()))));
    }
    for (Path input : all) {
      if (Files.isRegularFile(output)
          && Files.exists(input)
          && (Files.isSameFile(output, input)
              || (output.toRealPath().startsWith(input.toRealPath())
                  && !output.toString().matches("(?i).*\\.(dkm|csv|html|npy)")))) {
        throw new InputException("%s is also an input; give -o another path.", output);
      }
    }
  }

  private Dkm dkm() {
    if (loaded == null) {
      loaded = setup.build();
    }
    return loaded;
  }

  private List<Option<?>> flags() {
    return Stream.concat(
            own().stream(),
            topics().stream()
                .flatMap(
                    topic ->
                        dkm().options().stream()
                            .filter(
                                option -> option.topic() == topic && !replaced().contains(option))))
        .toList();
  }
}
