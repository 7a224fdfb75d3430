package dev.dkm.cli;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.Dkm;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The flags that set an {@link Option}, derived from its declaration. The library checks their
 * values.
 */
final class Flags {
  private static final String CONFIG = "--config";

  private Flags() {}

  /** Gives a command a flag for each option of its topics. */
  static void addTo(CommandSpec command, List<Option<?>> options) {
    command.addOption(
        OptionSpec.builder(CONFIG)
            .type(Path.class)
            .paramLabel("FILE.json")
            .description("Options as JSON, layer stacks included; flags override it.")
            .build());
    for (Option<?> option : options) {
      if (command.optionsMap().containsKey(option.toString())) {
        throw new InputException(
            "A plugin declares %s, which dkm %s has already; rename the option, or remove the"
                + " plugin.",
            option, command.name());
      }
      // Picocli would take a percent sign for a format.
      OptionSpec.Builder flag =
          OptionSpec.builder(option.toString()).description(option.help().replace("%", "%%"));
      command.addOption(
          option.label().isEmpty()
              ? flag.type(Boolean.class).negatable(true).build()
              : flag.type(option.isList() ? String[].class : String.class)
                  .paramLabel(option.label().replaceFirst(",.*", "[$0]"))
                  .build());
    }
  }

  /** The config file's options, overridden by the flags. */
  static Options read(CommandSpec command, List<Option<?>> options, Dkm dkm) {
    Map<String, Object> values = new HashMap<>();
    for (Option<?> option : options) {
      Object value = command.findOption(option.toString()).getValue();
      if (value != null) {
        values.put(
            option.name(),
            value instanceof String[] texts
                ? Stream.of(texts).flatMap(Flags::list).toList()
                : value);
      }
    }
    return config(command)
        .map(dkm::readOptions)
        .orElse(Options.DEFAULTS)
        .with(Options.of(values, options));
  }

  static Optional<Path> config(CommandSpec command) {
    return Optional.ofNullable(command.findOption(CONFIG).getValue());
  }

  /** Splits at commas, except those after a backslash. */
  private static Stream<String> list(String text) {
    return Stream.of(text.split("(?<!\\\\),", -1)).map(item -> item.replace("\\,", ",").strip());
  }
}
