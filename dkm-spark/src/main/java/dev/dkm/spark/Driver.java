package dev.dkm.spark;

import dev.dkm.api.InputException;
import dev.dkm.api.Listener;
import dev.dkm.api.Model;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.data.Cells;
import dev.dkm.spark.internal.DistributedFit;
import dev.dkm.spark.internal.Shard;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.storage.StorageLevel;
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
          Option.TIME_COLUMN,
          Option.PRECOMPUTED,
          Option.INIT,
          Option.CHECKPOINT,
          Option.CHECKPOINT_EVERY,
          Option.CHECKPOINT_AFTER);

  private static final Listener LOGGING =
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

  static Model fit(Dataset<?> frame, Layout layout, Options options, int partitions) {
    for (Option<?> option : LOCAL_ONLY) {
      if (options
          .get(option)
          .filter(value -> option != Option.FOLDS || !value.equals(1))
          .isPresent()) {
        throw new InputException(
            "The option '%s' does not apply on Spark, which trains one model on shuffled rows;"
                + " remove it.",
            option.name());
      }
    }
    ShuffledRows rows = new ShuffledRows(frame, layout, options);
    ShuffledRows.Survey survey = rows.survey(layout, options);
    DistributedFit fit = plan(survey, options);
    JavaRDD<Shard> shards =
        rows.shards(survey, fit.preprocessing(), partitions)
            .persist(StorageLevel.MEMORY_AND_DISK());
    try {
      shards.count();
      SparkCluster cluster = new SparkCluster(shards);
      Model model = fit.run(cluster, survey.heldOut());
      LOG.info(cluster.traffic());
      return model;
    } finally {
      shards.unpersist(false);
    }
  }

  static DistributedFit plan(ShuffledRows.Survey survey, Options given) {
    List<Field> others = survey.layout().others();
    int held = survey.heldOut().map(rows -> rows.rows()).orElse(0);
    Options options =
        given
            .with(Option.TARGET, List.of(others.get(others.size() - 1).name()))
            .with(Option.CALIBRATION, (double) held / (held + survey.training()));
    // A DataFrame has null for a gap, so a label such as NA is a class.
    List<String> values = survey.labels().stream().map(Cells::trim).filter(Cells::isGap).toList();
    if (!values.isEmpty()) {
      options =
          options.with(
              Option.NOT_MISSING,
              Stream.concat(
                      options.get(Option.NOT_MISSING).orElse(List.of()).stream(), values.stream())
                  .toList());
    }
    DistributedFit fit =
        new DistributedFit(
            survey.sample(), survey.layout().inputs()::places, survey.training(), options, LOGGING);
    if (fit.classes().size() != survey.labels().size()) {
      throw new InputException(
          "The labels %s would be read as %d classes; respell those that differ only in spaces or"
              + " notation, and name none as missing.",
          survey.labels().stream().limit(20).map(label -> "'" + label + "'").toList(),
          fit.classes().size());
    }
    return fit;
  }
}
