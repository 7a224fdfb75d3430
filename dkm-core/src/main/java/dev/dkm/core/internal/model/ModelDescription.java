package dev.dkm.core.internal.model;

import dev.dkm.api.ModelInfo;
import dev.dkm.api.Scores;
import dev.dkm.api.Task;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.format.ModelFile;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.core.internal.preprocess.SideInput;
import dev.dkm.core.internal.preprocess.Targets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything that a trained model holds apart from its weights.
 *
 * @param preset the recipe's id; empty in the first release's models
 * @param held the scores on held-out rows; of no rows for a single model
 * @param plugins the jar behind each extension that the model uses, to name if it is missing
 */
public record ModelDescription(
    String model,
    String preset,
    Architecture architecture,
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
    return new ModelDescription(
        file.model(),
        file.preset(),
        Architecture.of(file.architecture()),
        Encoder.of(file.encoder()),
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
        architecture.toEntry(),
        encoder.toEntry(),
        calibrations.stream().map(Calibration::toEntry).toList(),
        new ModelFile.ScoresEntry(held.rows(), held.metrics()),
        relevance,
        losses,
        plugins,
        provenance);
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
    return encoder.inputs().stream().map(InputColumn::name).toList();
  }

  @Override
  public Optional<Shape> imageShape() {
    return Optional.of(encoder.features()).filter(shape -> encoder.takesImages());
  }

  @Override
  public List<Spec> layers() {
    return Stream.concat(Stream.of(architecture.input()), architecture.layers().stream()).toList();
  }

  @Override
  public Spec likelihood() {
    return architecture.likelihood();
  }

  @Override
  public int members() {
    return losses.size();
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
        && features.equals(architecture.features())
        && architecture.sideColumns().equals(encoder.sides().stream().map(SideInput::name).toList())
        && Math.min(features.columns(), Math.min(features.height(), features.width())) > 0
        && (double) features.height() * features.width() * features.columns() <= Images.MOST_VALUES
        && (encoder.takesImages()
            || features.equals(
                Shape.row(encoder.inputs().stream().mapToInt(InputColumn::width).sum())))
        && architecture.outputs() == targets.outputs()
        && !targets.names().isEmpty()
        && calibrations.size() == targets.names().size()
        && targets.scalings().size() == (task() == Task.REGRESSION ? targets.names().size() : 0);
  }
}
