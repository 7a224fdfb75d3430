package dev.dkm.core.internal.train;

import com.google.common.collect.Maps;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.data.Images;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.format.Container;
import dev.dkm.core.internal.format.FileType;
import dev.dkm.core.internal.format.ModelFile;
import dev.dkm.core.internal.format.Prefixes;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.plugin.Readers;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.TrainingData;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The trained model that {@link Option#INIT} names, whose layers and weights a run takes over. */
public final class StartingModel {
  private final String path;
  private final ModelDescription description;
  private final Map<String, Matrix> matrices;

  private StartingModel(String path) {
    Container<ModelFile> file = Container.read(Path.of(path), FileType.MODEL);
    this.path = path;
    this.description = ModelDescription.of(file.header());
    this.matrices = file.matrices();
    if (description.architecture().exact() || description.architecture().isFullRank()) {
      throw new InputException(
          "%s is an exact or full-rank model, which is tied to its own rows; give --init a sparse"
              + " or an image model.",
          path);
    }
  }

  static Optional<StartingModel> of(Options options) {
    return options.get(Option.INIT).map(StartingModel::new);
  }

  /** The options with which to read the training data: image files take the model's size. */
  public static Options reading(Options options) {
    return of(options)
        .map(start -> Readers.sized(start.description.imageShape()).with(options))
        .orElse(options);
  }

  /** The data in the model's shape. */
  Dataset convert(Dataset data) {
    if (data instanceof Images != description.imageShape().isPresent()) {
      throw new InputException(
          "%s takes %s; give --init a model of the same kind of data.",
          path, data instanceof Images ? "a table, not images" : "images, not a table");
    }
    return data instanceof Images images ? images.convert(description.encoder().features()) : data;
  }

  /** The preprocessing that the weights were trained with. */
  TrainingData adopt(TrainingData fitted) {
    return new TrainingData(
        fitted.data(), fitted.encoder().following(description.encoder()), fitted.columns());
  }

  /** The options that plan a model of the same layers, with the schedule of the same recipe. */
  Options design(Options options) {
    for (Option<?> option :
        List.of(
            Option.INPUT,
            Option.STACK,
            Option.SCALE,
            Option.LAYERS,
            Option.INDUCING,
            Option.KERNEL,
            Option.NU)) {
      if (options.get(option).isPresent()) {
        throw new InputException(
            "--init takes its layers from %s; drop the option '%s'.", path, option.name());
      }
    }
    Architecture architecture = description.architecture();
    Options same =
        Options.DEFAULTS
            .with(Option.INPUT, architecture.input())
            .with(Option.STACK, architecture.layers());
    boolean chosen = description.preset().isEmpty() || options.get(Option.MODEL).isPresent();
    return (chosen ? same : same.with(Option.PRESET, description.preset())).with(options);
  }

  /** The values of the options that its layers read. */
  Map<String, Object> layerOptions() {
    return description.architecture().options();
  }

  /** Whether its output layer fits another model. */
  boolean keepsOutput(Encoder encoder, Architecture architecture) {
    return encoder.targets().equals(description.encoder().targets())
        && architecture.likelihood().id().equals(description.likelihood().id());
  }

  /** The weights that a member starts from. */
  Map<String, Matrix> weights(int member, boolean withOutput) {
    return Maps.filterKeys(
        Prefixes.strip(member % description.parts().get(0).members() + "/", matrices),
        name -> withOutput || !Output.owns(name));
  }

  String hash() {
    return Provenance.hash(matrices);
  }
}
