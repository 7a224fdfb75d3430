package dev.dkm.core.internal.plugin;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.DataReader;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.input.DataKind;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a path with the reader that suits it best. */
public record Readers(Registry registry) {

  public Dataset read(Path path, Options options, Listener listener) {
    return joined(path, options, listener).orElseGet(() -> alone(path, options, listener));
  }

  private Optional<Dataset> joined(Path path, Options options, Listener listener) {
    return registry.all(DataKind.class).values().stream()
        .flatMap(
            kind -> kind.read(path, options, (file, own) -> alone(file, own, listener)).stream())
        .findFirst();
  }

  private Dataset alone(Path path, Options options, Listener listener) {
    try {
      return reader(path, options).read(path, options, listener).from(path.toAbsolutePath());
    } catch (IOException e) {
      throw unreadable(path, e);
    } catch (InputException e) {
      throw inFolder(path, e);
    }
  }

  public void stream(Path path, Options options, Listener listener, Consumer<Dataset> parts) {
    Optional<Dataset> whole = joined(path, options, listener);
    if (whole.isPresent()) {
      parts.accept(whole.get());
      return;
    }
    try {
      reader(path, options).stream(
          path, options, listener, part -> parts.accept(part.from(path.toAbsolutePath())));
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  /** A folder with a table in it and no other data may have been given in place of that table. */
  private static InputException inFolder(Path path, InputException error) {
    List<String> names =
        Stream.of(Objects.requireNonNullElse(path.toFile().list(), new String[0]))
            .sorted(
                Comparator.<String, Boolean>comparing(name -> !name.contains("train"))
                    .thenComparing(name -> name))
            .toList();
    List<String> tables =
        names.stream()
            .filter(name -> name.matches("(?i).*\\.(csv|tsv|xlsx|parquet|arff)(\\.gz)?"))
            .toList();
    return tables.isEmpty() || names.size() > 2 * tables.size() + 2
        ? error
        : new InputException(
            "%s If the data is a table, give its file, such as %s.",
            String.valueOf(error.getMessage()), path.resolve(tables.get(0)));
  }

  private DataReader reader(Path path, Options options) {
    if (!Files.exists(path)) {
      throw new InputException("%s does not exist; check the path.", path);
    }
    if (!Files.isRegularFile(path) && !Files.isDirectory(path)) {
      throw new InputException("%s is a pipe or a device; save the data to a file first.", path);
    }
    Optional<Spec> named = options.get(Option.READER);
    if (named.isPresent()) {
      return registry.with(options.asMap()).create(DataReader.class, named.get());
    }
    return registry.ids(DataReader.class).stream()
        .map(id -> registry.with(options.asMap()).create(DataReader.class, Spec.of(id)))
        .filter(reader -> reader.suitability(path) > 0)
        .max(Comparator.comparingInt(reader -> reader.suitability(path)))
        .orElseThrow(
            () -> new InputException("No reader takes %s; put dkm-data on the class path.", path));
  }

  private static InputException unreadable(Path path, IOException cause) {
    InputException error =
        new InputException(
            "Cannot read %s (%s); check that it is whole and readable.",
            path,
            cause instanceof AccessDeniedException
                ? "permission denied"
                : Objects.requireNonNullElse(cause.getMessage(), "it ends early"));
    error.initCause(cause);
    return error;
  }
}
