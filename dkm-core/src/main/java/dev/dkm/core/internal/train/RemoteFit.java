package dev.dkm.core.internal.train;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Workers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Fits one model to rows that lie elsewhere, of which only a sample is at hand. */
public record RemoteFit(
    Registry registry, Workers workers, TrainingData sample, Listener listener) {
  /** As many as the sparse models have for large tables. */
  private static final int INDUCING = 128;

  /** The user's options, with what one machine would settle for a single model. */
  public Options settled(int rows, Options given) {
    Planner planner = new Planner(registry, sample.encoder(), Optional.empty());
    Options options = planner.withDefaults(rows, given.with(Option.FOLDS, 1));
    if (planner.isAuto(options) && ColumnPlans.kernel(registry, options).isPresent()) {
      options =
          Options.DEFAULTS.with(Option.INDUCING, INDUCING).with(options).with(Option.MODEL, "gp");
    }
    Blueprint planned = planner.blueprint(rows, options);
    Plan plan = planned.plan();
    if (plan.exact() || planned.architecture().isFullRank()) {
      throw new InputException(
          "An exact or full-rank model needs all rows on one machine; set inducing, or use the"
              + " sparse model.");
    }
    // A model that the user is tuning keeps the encoding of the one that they started from.
    if (planner.isAuto(options.without(Option.NU).without(Option.LAYERS))
        && planned.preset().equals("sparse")
        && ColumnPlans.kernel(registry, options).isEmpty()) {
      options = options.with(Option.INPUT, Spec.of("warped-input").with("input", plan.input()));
    }
    return MirrorCheck.settle(
        registry,
        workers,
        sample,
        options,
        trial -> planner.blueprint(rows, trial).plan(),
        listener);
  }

  /** Trains the model, and calibrates it on any rows that were held out. */
  public Model run(
      Blueprint blueprint, TrainingRows rows, Optional<Examples> heldOut, Options options) {
    Training training =
        new Training(
            registry, blueprint, rows, Fit.seed(options, 0), workers, listener, Snapshot.START);
    Snapshot end =
        training.run(
            (step, steps, loss, snapshot) ->
                listener.progress(new Listener.Progress(step, steps, loss)));
    TrainedMember trained = TrainedMember.of(end, blueprint, registry, workers);
    Encoder encoder = sample.encoder();
    return TrainedPart.assemble(
        blueprint.model(),
        List.of(TrainedPart.alone(blueprint, List.of(trained))),
        encoder,
        encoder.encode(sample.data(), Listener.SILENT),
        heldOut
            .map(
                examples ->
                    Validation.of(
                        encoder.targets(),
                        examples,
                        List.of(trained.member()),
                        List.of(IntStream.range(0, examples.size()).toArray()),
                        workers))
            .orElse(Validation.none(encoder.targets())),
        Provenance.of(
            Map.of("sample", Provenance.hash(sample.data(), Rules.CURRENT)),
            rows.count() + heldOut.map(Examples::size).orElse(0),
            options,
            registry),
        registry,
        workers);
  }
}
