package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.core.distributed.DistributedFit;
import dev.dkm.core.distributed.Shard;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The driver's side of a fit: plans from a sample, and leaves the streaming to the executors. */
final class Driver {
  private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

  private static final List<Option<?>> LOCAL_ONLY =
      List.of(
          Option.FOLDS,
          Option.GROUP,
          Option.LIMIT,
          Option.TIME_LIMIT,
          Option.PACE,
          Option.VALIDATION,
          Option.CALIBRATION,
          Option.INIT,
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

  static Model fit(ShuffledRows rows, Options options, int partitions) {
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
    DistributedFit fit =
        new DistributedFit(
            rows.sample(options.get(Option.TASK).orElseThrow()), rows.count, options, LOGGING);
    JavaRDD<Shard> shards = rows.shards(fit.preprocessing(), partitions);
    rows.close();
    try {
      SparkCluster cluster = new SparkCluster(shards);
      Model model = fit.run(cluster);
      LOG.info(cluster.traffic());
      return model;
    } finally {
      shards.unpersist(false);
    }
  }
}
