package dev.dkm.core.distributed;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Dataset;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.format.Headers;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Rules;
import dev.dkm.core.internal.preprocess.TrainingData;
import dev.dkm.core.internal.train.Blueprint;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.core.internal.train.MirrorCheck;
import dev.dkm.core.internal.train.RemoteFit;
import dev.dkm.engine.Workers;

/** The coordinator's side of a fit: plans from a sample, and leaves the streaming to a cluster. */
public final class DistributedFit {
  /** Every step is a job with a fixed cost, so a longer schedule gets larger batches instead. */
  private static final int MOST_STEPS = 4000;

  private final Workers workers = new Workers(Runtime.getRuntime().availableProcessors());
  private final Registry registry;
  private final TrainingData sample;
  private final Blueprint blueprint;
  private final int rows;
  private final Options options;
  private final Listener listener;

  /**
   * Plans one model.
   *
   * @param first the rows with the lowest ids, which must be a random sample
   * @param rows how many there are in all
   */
  public DistributedFit(Dataset first, int rows, Options options, Listener listener) {
    this.registry = Host.registry().with(options.asMap());
    this.sample = Fit.prepare(registry, first, options, Rules.CURRENT, listener);
    this.options =
        MirrorCheck.settle(
            registry,
            workers,
            sample,
            options,
            trial -> Blueprint.of(registry, sample.encoder(), rows, trial).plan(),
            listener);
    this.blueprint = blueprint(registry, sample.encoder(), rows, this.options);
    this.rows = rows;
    this.listener = listener;
  }

  /** What a {@link Shard} needs to encode its rows. */
  public byte[] preprocessing() {
    return Headers.write(sample.encoder().toEntry());
  }

  /** Trains the model. */
  public Model run(Cluster cluster) {
    ClusterRows remote =
        new ClusterRows(
            cluster,
            rows,
            sample.encoder().encode(sample.data(), listener),
            blueprint.plan().augmentations(),
            options,
            Fit.seed(options, 0));
    return RemoteFit.run(registry, workers, sample, blueprint, remote, options, listener);
  }

  private static Blueprint blueprint(
      Registry registry, Encoder encoder, int rows, Options options) {
    Blueprint planned = Blueprint.of(registry, encoder, rows, options);
    Plan usual = planned.plan();
    if (usual.exact() || planned.architecture().isFullRank()) {
      throw new InputException(
          "An exact or full-rank model needs all rows on one machine; set inducing, or use the"
              + " sparse model.");
    }
    Stage stage = usual.stages().get(0);
    boolean stretch =
        stage.steps() > MOST_STEPS
            && options.get(Option.STEPS).isEmpty()
            && options.get(Option.BATCH).isEmpty();
    double batch = stage.batch() * (stretch ? (double) stage.steps() / MOST_STEPS : 1);
    return Blueprint.of(
        registry,
        encoder,
        rows,
        (stretch ? options.with(Option.STEPS, MOST_STEPS) : options)
            .with(
                Option.BATCH, (int) Math.min(rows, Math.ceil(batch / Shard.GROUP) * Shard.GROUP)));
  }
}
