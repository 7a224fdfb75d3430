package dev.dkm.core.internal.train;

import com.google.common.collect.Maps;
import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.api.spi.input.Encoding;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.NetworkLearner;
import dev.dkm.core.internal.model.Assignment;
import dev.dkm.core.internal.model.ModelDescription;
import dev.dkm.core.internal.model.ModelFiles;
import dev.dkm.core.internal.model.ModelPart;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The trained model that {@link Option#INIT} names, whose layers and weights a run takes over. */
public final class StartingModel {
  private final String path;
  private final ModelDescription model;
  private final ModelPart part;

  private StartingModel(String path, Registry registry, Workers workers) {
    this.path = path;
    this.model = ModelFiles.read(Path.of(path), registry, workers).info();
    this.part = model.blocks().get(0);
    if (!(part.assignment().learner() instanceof NetworkLearner)
        || part.candidate().plan().orElseThrow().exact()
        || WrittenKernels.readsValues(
            part.candidate().plan().orElseThrow(), model.encoder().columns())) {
      throw new InputException(
          "%s is an exact or full-rank model, or another that is tied to its own rows; give --init"
              + " a sparse or an image model.",
          path);
    }
  }

  static Optional<StartingModel> of(Options options, Registry registry, Workers workers) {
    return options.get(Option.INIT).map(path -> new StartingModel(path, registry, workers));
  }

  /** The options with which to read the training data, so that it comes in the model's shape. */
  public static Options reading(Options options, Registry registry, Workers workers) {
    return of(options, registry, workers)
        .map(start -> start.model.encoder().encoding().reading().with(options))
        .orElse(options);
  }

  void check(Dataset data) {
    Encoding encoding = model.encoder().encoding();
    if (!encoding.takes(data)) {
      throw new InputException(
          "%s takes %s, not %s; give --init a model of the same kind of data.",
          path, encoding.noun(), data.noun());
    }
  }

  /** The preprocessing that the weights were trained with. */
  TrainingData adopt(TrainingData fitted) {
    return fitted.with(fitted.encoder().following(model.encoder()));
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
      if (options.hasAny(option)) {
        throw new InputException(
            "--init takes its layers from %s; drop the option '%s'.", path, option.name());
      }
    }
    Plan plan = part.candidate().plan().orElseThrow();
    Options same =
        part.assignment()
            .options()
            .with(Option.INPUT, plan.input())
            .with(Option.STACK, plan.layers());
    String preset = part.candidate().preset();
    return (preset.isEmpty() || options.hasAny(Option.MODEL)
            ? same
            : same.with(Option.PRESET, preset))
        .with(options);
  }

  /** Whether its output layer fits another model. */
  boolean keepsOutput(Encoder encoder, Assignment other) {
    return encoder.targets().equals(model.encoder().targets().with(encoder.targets().answers()))
        && other.likelihood().id().equals(model.likelihood().id());
  }

  /** The weights that a member starts from. */
  Map<String, Matrix> weights(int member, boolean withOutput) {
    return Maps.filterKeys(
        part.members().get(member % part.members().size()).weights(),
        name -> withOutput || !Network.isOutput(name));
  }

  String hash() {
    return Provenance.hash(model.matrices());
  }
}
