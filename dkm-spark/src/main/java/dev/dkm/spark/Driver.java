package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.data.Encoder;
import dev.dkm.core.internal.data.Survey;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.train.Blueprint;
import dev.dkm.core.internal.train.Fit;
import dev.dkm.core.internal.train.RemoteFit;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's side of a fit: plans from a sample, and leaves the streaming to the executors. */
final class Driver {
  private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

  /** Every step is a job with a fixed cost, so a longer schedule gets larger batches instead. */
  private static final int MOST_STEPS = 4000;

  private static final List<Option<?>> LOCAL_ONLY =
      List.of(
          Option.FOLDS,
          Option.GROUP,
          Option.LIMIT,
          Option.NOISE_COLUMN,
          Option.CHECKPOINT,
          Option.CHECKPOINT_EVERY,
          Option.CHECKPOINT_AFTER);

  static final Listener LOGGING =
      new Listener() {
        @Override
        public void progress(Progress progress) {
          if (progress.step() % Math.max(1, progress.totalSteps() / 20) == 0) {
            LOG.info(
                "Step {}/{}, loss {}", progress.step(), progress.totalSteps(), progress.loss());
          }
        }

        @Override
        public void note(String message) {
          LOG.info(message);
        }

        @Override
        public void warning(String message) {
          LOG.warn(message);
        }
      };

  private Driver() {}

  static Model fit(Ordered rows, Options options, int partitions) {
    for (Option<?> option : LOCAL_ONLY) {
      if (options
          .get(option)
          .filter(value -> option != Option.FOLDS || !value.equals(1))
          .isPresent()) {
        throw new InputException(
            "The option '%s' does not apply on Spark, which trains one model on all rows; remove"
                + " it.",
            option.name());
      }
    }
    Registry registry = Executor.registry();
    Survey sample =
        Fit.survey(registry, rows.sample(options.get(Option.TASK).orElseThrow()), options, LOGGING);
    Blueprint blueprint = blueprint(registry, sample.encoder(), rows.count, options);
    JavaRDD<Shard> shards = rows.shards(sample.encoder(), partitions);
    rows.close();
    try {
      ClusterRows cluster =
          new ClusterRows(
              shards,
              rows.count,
              sample.encoder().encode(sample.data(), LOGGING),
              blueprint.plan().augmentations(),
              Fit.seed(options, 0));
      Model model =
          RemoteFit.run(
              registry,
              new Workers(Runtime.getRuntime().availableProcessors()),
              sample,
              blueprint,
              cluster,
              options,
              LOGGING);
      LOG.info(cluster.traffic());
      return model;
    } finally {
      shards.unpersist(false);
    }
  }

  private static Blueprint blueprint(
      Registry registry, Encoder encoder, int rows, Options options) {
    Plan usual = Blueprint.of(registry, encoder, rows, options).plan();
    if (usual.exact()) {
      throw new InputException(
          "An exact model needs all rows on one machine; set inducing, or use the sparse model.");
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
