package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.format.Container;
import dev.dkm.core.internal.format.FileType;
import dev.dkm.core.internal.format.ModelFile;
import dev.dkm.core.internal.format.Prefixes;
import dev.dkm.core.internal.plugin.Offer;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads and writes models. */
public final class ModelFiles {
  private ModelFiles() {}

  public static Model read(Path path, Registry registry, Workers workers) {
    return build(Container.read(path, FileType.MODEL), path.toString(), registry, workers);
  }

  /** Reads the rest of a stream, which messages call by a name. */
  public static Model read(InputStream in, String name, Registry registry, Workers workers)
      throws IOException {
    return build(Container.read(in, name, FileType.MODEL), name, registry, workers);
  }

  static void write(
      ModelDescription description, List<Map<String, Matrix>> weights, OutputStream out)
      throws IOException {
    Map<String, Matrix> all = new TreeMap<>();
    IntStream.range(0, weights.size())
        .forEach(k -> all.putAll(Prefixes.add(k + "/", weights.get(k))));
    new Container<>(description.toFile(), all).write(out, FileType.MODEL);
  }

  private static Model build(
      Container<ModelFile> file, String name, Registry registry, Workers workers) {

    Set<String> present = registry.offers().stream().map(Offer::key).collect(Collectors.toSet());
    file.header()
        .plugins()
        .forEach(
            (extension, source) -> {
              if (!present.contains(extension)) {
                throw new InputException(
                    "%s needs the %s, which came from %s; add that plugin with --plugin JAR.",
                    name, extension, source);
              }
            });
    try {
      ModelDescription description = ModelDescription.of(file.header());
      if (!description.isConsistent()) {
        throw new IllegalArgumentException("its parts do not fit together");
      }
      List<Map<String, Matrix>> weights =
          IntStream.range(0, description.losses().size())
              .mapToObj(k -> Prefixes.strip(k + "/", file.matrices()))
              .toList();
      List<ModelPart> owners = description.owners();
      return new TrainedModel(
          description,
          weights,
          workers.map(
              weights.size(),
              k -> new Member(registry, owners.get(k).architecture(), weights.get(k), workers)),
          registry,
          workers);
    } catch (InputException e) {
      throw e.at(name);
    } catch (RuntimeException e) {
      InputException error =
          Container.damaged(name, "its model cannot be built (" + e.getMessage() + ")");
      error.initCause(e);
      throw error;
    }
  }
}
