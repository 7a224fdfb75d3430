package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Options;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.engine.Workers;
import java.util.List;
import java.util.Map;

/** Fits one model to rows that lie elsewhere, of which only a sample is at hand. */
public final class RemoteFit {
  private RemoteFit() {}

  public static Model run(
      Registry registry,
      Workers workers,
      TrainingData sample,
      Blueprint blueprint,
      TrainingRows rows,
      Options options,
      Listener listener) {
    Training training =
        new Training(
            registry, blueprint, rows, Fit.seed(options, 0), workers, listener, Snapshot.START);
    Snapshot end =
        training.run(
            (step, steps, loss, snapshot) ->
                listener.progress(new Listener.Progress(step, steps, loss)));
    Encoder encoder = sample.encoder();
    return TrainedPart.assemble(
        blueprint.model(),
        List.of(
            TrainedPart.alone(
                blueprint, List.of(TrainedMember.of(end, blueprint, registry, workers)))),
        encoder,
        encoder.encode(sample.data(), Listener.SILENT),
        Validation.none(encoder.targets()),
        Provenance.of(
            Map.of("sample", Provenance.hash(sample.data(), Rules.CURRENT)),
            rows.count(),
            options,
            registry),
        registry,
        workers);
  }
}
