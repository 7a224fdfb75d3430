package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.Model;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.internal.Prefixes;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.core.internal.blend.Calibration;
import dev.dkm.core.internal.blend.GroupEffects;
import dev.dkm.core.internal.plugin.Listing;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.plugin.Usage;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Targets;
import dev.dkm.engine.Workers;
import dev.dkm.files.format.Container;
import dev.dkm.files.format.FileType;
import dev.dkm.files.format.ModelFile;
import dev.dkm.files.format.Packing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads and writes models. */
public final class ModelFiles {
  /** A file that claims more in one example is damaged, and would only exhaust the memory. */
  private static final int MOST_FEATURES = 1 << 22;

  private ModelFiles() {}

  public static TrainedModel read(Path path, Registry registry, Workers workers) {
    return build(Container.read(path, FileType.MODEL), path.toString(), registry, workers)
        .from(List.of(path));
  }

  /** Reads the rest of a stream, which messages call by a name. */
  public static TrainedModel read(InputStream in, String name, Registry registry, Workers workers)
      throws IOException {
    return build(Container.read(in, name, FileType.MODEL), name, registry, workers);
  }

  /** A model's file as a row of numbers, so that it can be part of another's. */
  public static Matrix packed(Model model) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      model.write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Packing.of(out.toByteArray());
  }

  static Model unpacked(Matrix packed, Registry registry, Workers workers) {
    try {
      return read(
          new ByteArrayInputStream(Packing.bytes(packed)), "Its inner model", registry, workers);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void write(ModelDescription model, OutputStream out) throws IOException {
    Usage used = new Usage();
    model.encoder().inputs().use(model.blocks().get(0).assignment().registry().recording(used));
    model.blocks().forEach(part -> used.sources().putAll(part.assignment().loading().sources()));
    new Container<>(
            new ModelFile(
                model.model(),
                model.encoder().toEntry(),
                model.blocks().stream().map(ModelPart::toEntry).toList(),
                model.calibrations().stream().map(Calibration::toEntry).toList(),
                new ModelFile.ScoresEntry(
                    model.held().rows(), model.held().metrics(), model.held().targets()),
                model.relevance(),
                model.all().stream().map(Member::losses).toList(),
                used.sources(),
                model.provenance(),
                model.groups().stream().map(GroupEffects::entry).toList(),
                model.doubtedRows()),
            model.matrices())
        .write(out, FileType.MODEL);
  }

  private static TrainedModel build(
      Container<ModelFile> file, String name, Registry registry, Workers workers) {
    ModelFile header = file.header();
    Set<String> present = registry.offers().stream().map(Listing::key).collect(Collectors.toSet());
    header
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
      Encoder encoder = Encoder.of(header.encoder(), registry);
      if (!isConsistent(header, encoder)) {
        throw new IllegalArgumentException("its parts do not fit together");
      }
      return new TrainedModel(
          new ModelDescription(
              header.model(),
              parts(file, encoder.schema(), registry, workers),
              encoder,
              header.calibrations().stream().map(Calibration::of).toList(),
              new Scores(
                  header.held().rows(),
                  header.held().metrics(),
                  Map.of(),
                  header.held().targets(),
                  Map.of()),
              header.relevance(),
              header.provenance(),
              header.groups().stream().findFirst().map(GroupEffects::new),
              List.copyOf(header.doubted())),
          workers,
          List.of());
    } catch (InputException e) {
      throw e.at(name);
    } catch (RuntimeException e) {
      InputException error =
          Container.damaged(name, "its model cannot be built (" + e.getMessage() + ")");
      error.initCause(e);
      throw error;
    }
  }

  private static List<ModelPart> parts(
      Container<ModelFile> file, Schema schema, Registry registry, Workers workers) {
    List<ModelFile.PartEntry> entries = file.header().parts();
    List<Assignment> owners =
        entries.stream()
            .flatMap(
                entry ->
                    Collections.nCopies(
                        entry.members(),
                        Assignment.of(
                            entry.candidate(), schema, registry.with(entry.options()), workers))
                        .stream())
            .toList();
    List<Member> members =
        workers.map(
            owners.size(),
            k ->
                owners
                    .get(k)
                    .load(Prefixes.strip(k + "/", file.matrices()), file.header().losses().get(k)));
    List<ModelPart> parts = new ArrayList<>();
    int first = 0;
    for (ModelFile.PartEntry entry : entries) {
      parts.add(
          new ModelPart(
              owners.get(first),
              members.subList(first, first + entry.members()),
              entry.weights(),
              entry.noise()));
      first += entry.members();
    }
    return parts;
  }

  /** Whether the parts fit together, as they do in any file that we wrote. */
  private static boolean isConsistent(ModelFile file, Encoder encoder) {
    List<ModelFile.PartEntry> parts = file.parts();
    Targets targets = encoder.targets();
    Shape features = encoder.features();
    int count = targets.names().size();
    return !parts.isEmpty()
        && !parts.get(0).noise()
        && parts.stream()
            .allMatch(
                part ->
                    part.members() > 0
                        && part.weights().size()
                            == (parts.get(0).weights().isEmpty() || part.noise() ? 0 : count))
        && parts.stream().mapToLong(ModelFile.PartEntry::members).sum() == file.losses().size()
        && parts.stream().limit(parts.size() - 1L).noneMatch(ModelFile.PartEntry::noise)
        && Math.min(features.columns(), Math.min(features.height(), features.width())) > 0
        && (double) features.height() * features.width() * features.columns() <= MOST_FEATURES
        && count > 0
        && (file.groups().isEmpty() || encoder.group().isPresent())
        && file.calibrations().size() == count
        && targets.scalings().size() == (targets.task() == Task.REGRESSION ? count : 0);
  }
}
