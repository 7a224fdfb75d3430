package dev.dkm.core.internal.model;

import dev.dkm.api.ModelInfo;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.format.ModelFile;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.plugin.Readers;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.core.internal.preprocess.Precomputed;
import dev.dkm.core.internal.preprocess.SideInput;
import dev.dkm.core.internal.preprocess.Targets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Everything that a trained model holds apart from its weights.
 *
 * @param preset the recipe's id; empty in the first release's models
 * @param blocks its parts: one, unless the model is a blend
 * @param held the scores on held-out rows; of no rows for a single model
 * @param plugins the jar behind each extension that the model uses, to name if it is missing
 */
public record ModelDescription(
    String model,
    String preset,
    List<ModelPart> blocks,
    Encoder encoder,
    List<Calibration> calibrations,
    Scores held,
    Map<String, Double> relevance,
    List<List<Double>> losses,
    Map<String, String> plugins,
    Map<String, String> provenance)
    implements ModelInfo {
  public ModelDescription {
    relevance = Collections.unmodifiableMap(new LinkedHashMap<>(relevance));
    provenance = Collections.unmodifiableMap(new LinkedHashMap<>(provenance));
  }

  public static ModelDescription of(ModelFile file) {
    Encoder encoder = Encoder.of(file.encoder());
    List<ModelFile.PartEntry> parts =
        file.blend().isEmpty()
            ? List.of(
                new ModelFile.PartEntry(
                    file.model(), file.architecture(), file.losses().size(), List.of()))
            : file.blend();
    return new ModelDescription(
        file.model(),
        file.preset(),
        parts.stream().map(part -> ModelPart.of(part, encoder)).toList(),
        encoder,
        file.calibrations().stream().map(Calibration::of).toList(),
        new Scores(file.held().rows(), file.held().metrics()),
        file.relevance(),
        file.losses(),
        file.plugins(),
        file.provenance());
  }

  ModelFile toFile() {
    return new ModelFile(
        model,
        preset,
        blocks.get(0).toEntry().architecture(),
        encoder.toEntry(),
        calibrations.stream().map(Calibration::toEntry).toList(),
        new ModelFile.ScoresEntry(held.rows(), held.metrics()),
        relevance,
        losses,
        plugins,
        provenance,
        isBlend() ? blocks.stream().map(ModelPart::toEntry).toList() : List.of());
  }

  public ModelDescription with(List<ModelPart> parts, Encoder other, Map<String, String> origin) {
    return new ModelDescription(
        model, preset, parts, other, calibrations, held, relevance, losses, plugins, origin);
  }

  /** The first part's. */
  public Architecture architecture() {
    return blocks.get(0).architecture();
  }

  /** The part of each member, those of the noise included. */
  public List<ModelPart> owners() {
    return blocks.stream()
        .flatMap(part -> Collections.nCopies(part.members(), part).stream())
        .toList();
  }

  Combiner combiner() {
    return !isBlend()
        ? new EqualParts(calibrations)
        : new Blend(
            IntStream.range(0, calibrations.size())
                .mapToObj(
                    target -> weighted().mapToDouble(part -> part.weights().get(target)).toArray())
                .toList(),
            calibrations);
  }

  boolean isBlend() {
    return !blocks.get(0).weights().isEmpty();
  }

  private Stream<ModelPart> weighted() {
    return blocks.stream().filter(part -> !part.isNoise());
  }

  @Override
  public List<ModelInfo.Part> parts() {
    double total = weighted().mapToDouble(ModelPart::weight).sum();
    return weighted()
        .map(part -> new ModelInfo.Part(part.model(), part.members(), part.weight() / total))
        .toList();
  }

  @Override
  public boolean hasLearnedNoise() {
    return blocks.stream().anyMatch(ModelPart::isNoise)
        || likelihood().id().equals(Architecture.VARYING_NOISE);
  }

  @Override
  public Task task() {
    return encoder.targets().task();
  }

  @Override
  public List<String> targets() {
    return List.copyOf(encoder.targets().names());
  }

  @Override
  public List<String> classes() {
    return List.copyOf(encoder.targets().classes());
  }

  @Override
  public List<String> inputs() {
    return encoder.inputs().stream()
        .map(InputColumn::name)
        .filter(name -> !name.equals(Precomputed.ROW))
        .toList();
  }

  @Override
  public Options reading() {
    return Readers.sized(imageShape())
        .with(encoder.spelling().options())
        .with(Option.TARGET, targets());
  }

  @Override
  public Optional<Shape> imageShape() {
    return Optional.of(encoder.features()).filter(shape -> encoder.takesImages());
  }

  @Override
  public List<Spec> layers() {
    return Stream.concat(Stream.of(architecture().input()), architecture().layers().stream())
        .toList();
  }

  @Override
  public Spec likelihood() {
    return architecture().likelihood();
  }

  @Override
  public int members() {
    return weighted().mapToInt(ModelPart::members).sum();
  }

  @Override
  public Optional<Scores> validation() {
    return Optional.of(held).filter(scores -> scores.rows() > 0);
  }

  @Override
  public List<Double> lossHistory(int member) {
    return List.copyOf(losses.get(member));
  }

  /** Whether the parts fit together, as they do in any file that we wrote. */
  boolean isConsistent() {
    Targets targets = encoder.targets();
    Shape features = encoder.features();
    return members() > 0
        && blocks.stream().allMatch(this::fits)
        && blocks.stream().mapToLong(ModelPart::members).sum() == losses.size()
        && blocks.stream().limit(blocks.size() - 1L).noneMatch(ModelPart::isNoise)
        && Math.min(features.columns(), Math.min(features.height(), features.width())) > 0
        && (double) features.height() * features.width() * features.columns() <= Images.MOST_VALUES
        && (encoder.takesImages()
            || features.equals(
                Shape.row(encoder.inputs().stream().mapToInt(InputColumn::width).sum())))
        && !targets.names().isEmpty()
        && calibrations.size() == targets.names().size()
        && targets.scalings().size() == (task() == Task.REGRESSION ? targets.names().size() : 0);
  }

  private boolean fits(ModelPart part) {
    Architecture architecture = part.architecture();
    return part.members() > 0
        && part.weights().size() == (isBlend() && !part.isNoise() ? calibrations.size() : 0)
        && encoder.features().equals(architecture.features())
        && architecture.sideColumns().equals(encoder.sides().stream().map(SideInput::name).toList())
        && architecture.outputs() == encoder.targets().outputs();
  }
}
