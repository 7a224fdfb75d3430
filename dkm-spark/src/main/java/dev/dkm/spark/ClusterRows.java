package dev.dkm.spark;

import com.google.common.collect.Streams;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.compute.Computes;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.io.Json;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.train.Epochs;
import dev.dkm.core.internal.train.Job;
import dev.dkm.core.internal.train.Rows;
import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Tuple2;

/**
 * Rows that executors stream. Each pass is one Spark job: the driver sends its inputs, and gets
 * back its sums.
 */
final class ClusterRows implements Rows {
  /** Sums that one node of the tree adds up. */
  private static final int FAN_IN = 16;

  private final JavaRDD<Shard> shards;
  private final int count;
  private final Examples sample;
  private final String augmentations;
  private final Epochs epochs;
  private long jobs;
  private long nanos;
  private long bytes;

  /** What one pass asks of every shard: the groups to stream, and how many ids there are. */
  private record Request(
      String job,
      int pass,
      List<double[]> inputs,
      List<Integer> groups,
      int ids,
      long noiseKey,
      String augmentations)
      implements Serializable {}

  ClusterRows(
      JavaRDD<Shard> shards, int count, Examples sample, List<Spec> augmentations, long seed) {
    this.shards = shards;
    this.count = count;
    this.sample = sample;
    this.augmentations = Json.text(augmentations);
    this.epochs = new Epochs(seed, groups(count));
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public Feed sample(int most) {
    return Batch.of(sample, IntStream.range(0, Math.min(most, sample.size())).toArray());
  }

  @Override
  public Program.Streamer batch(Job job, long step, long noiseKey) {
    return job.batch() == count
        ? stream(job, List.of(), count, noiseKey, augmentations)
        : stream(
            job,
            epochs.batch(step, job.batch() / Shard.GROUP).boxed().toList(),
            count,
            noiseKey,
            augmentations);
  }

  @Override
  public Program.Streamer all(Job job) {
    return stream(job, List.of(), job.rows(), 0, "[]");
  }

  /** The figures of the manual's cost model. */
  String traffic() {
    return String.format(
        Locale.ROOT,
        "%d passes took %.1f ms each, and moved %d bytes to and from each of %d partitions.",
        jobs,
        nanos / 1e6 / jobs,
        bytes / jobs,
        shards.getNumPartitions());
  }

  private static int groups(int ids) {
    return (ids + Shard.GROUP - 1) / Shard.GROUP;
  }

  /** No groups means all. */
  private Program.Streamer stream(
      Job job, List<Integer> groups, int ids, long noiseKey, String changes) {
    String json = Json.text(job);
    return (index, pass, inputs, totals) -> {
      long begun = System.nanoTime();
      Broadcast<Request> request =
          JavaSparkContext.fromSparkContext(shards.context())
              .broadcast(new Request(json, index, inputs, groups, ids, noiseKey, changes));
      double[][] sums =
          tree(
              shards.mapToPair(shard -> new Tuple2<>(shard.index, answer(shard, request.value()))));
      request.destroy(false);
      add(totals.toArray(double[][]::new), sums);
      jobs++;
      nanos += System.nanoTime() - begun;
      bytes +=
          Stream.concat(inputs.stream(), Stream.of(sums))
              .mapToLong(values -> (long) Double.BYTES * values.length)
              .sum();
    };
  }

  private static double[][] answer(Shard shard, Request request) throws IOException {
    int ids = request.ids();
    boolean all = request.groups().isEmpty();
    // A minibatch has whole groups only, so there the short last group repeats its own rows.
    int[] rows =
        (all ? IntStream.range(0, groups(ids)) : request.groups().stream().mapToInt(group -> group))
            .filter(shard::holds)
            .flatMap(
                group -> {
                  int first = group * Shard.GROUP;
                  int size = Math.min(Shard.GROUP, ids - first);
                  return IntStream.range(0, all ? size : Shard.GROUP).map(i -> first + i % size);
                })
            .toArray();
    if (rows.length == 0) {
      return new double[0][];
    }
    List<Augmentation> changes =
        Stream.of(Json.MAPPER.readValue(request.augmentations(), Spec[].class))
            .map(spec -> Executor.registry().create(Augmentation.class, spec))
            .toList();
    return Executor.sum(
        request.job(),
        request.pass(),
        request.inputs(),
        new Batch(shard, rows.length, i -> rows[i], request.noiseKey(), changes));
  }

  /**
   * Spark's own treeAggregate adds in order of arrival, so a slow or retried task would change the
   * rounding.
   */
  private static double[][] tree(JavaPairRDD<Integer, double[][]> leaves) {
    JavaPairRDD<Integer, double[][]> level = leaves;
    while (level.getNumPartitions() > FAN_IN) {
      level =
          level
              .groupBy(part -> part._1() / FAN_IN, (level.getNumPartitions() + FAN_IN - 1) / FAN_IN)
              .mapValues(ClusterRows::inOrder);
    }
    return inOrder(level.collect());
  }

  private static double[][] inOrder(Iterable<Tuple2<Integer, double[][]>> parts) {
    return Streams.stream(parts)
        .sorted(Comparator.comparing(Tuple2::_1))
        .map(Tuple2::_2)
        .filter(sums -> sums.length > 0)
        .reduce(ClusterRows::add)
        .orElse(new double[0][]);
  }

  private static double[][] add(double[][] totals, double[][] sums) {
    for (int i = 0; i < sums.length; i++) {
      Computes.float64().addTo(totals[i], sums[i], sums[i].length);
    }
    return totals;
  }
}
