package dev.dkm.spark;

import com.google.common.collect.Streams;
import dev.dkm.spark.internal.Cluster;
import dev.dkm.spark.internal.PassRequest;
import dev.dkm.spark.internal.Shard;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Function2;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Shards in an RDD. Each pass is one Spark job. */
final class SparkCluster implements Cluster {
  /** Sums that one node of the tree adds up. */
  private static final int FAN_IN = 16;

  private final JavaRDD<Shard> shards;
  private long jobs;
  private long nanos;
  private long bytes;

  SparkCluster(JavaRDD<Shard> shards) {
    this.shards = shards;
  }

  @Override
  public double[][] sum(PassRequest request) {
    long begun = System.nanoTime();
    Broadcast<PassRequest> shared =
        JavaSparkContext.fromSparkContext(shards.context()).broadcast(request);
    double[][] sums;
    try {
      sums = answers(shared);
    } finally {
      shared.destroy(false);
    }
    synchronized (this) {
      jobs++;
      nanos += System.nanoTime() - begun;
      bytes += request.bytes(sums);
    }
    return sums;
  }

  private double[][] answers(Broadcast<PassRequest> request) {
    if (shards.getNumPartitions() > FAN_IN) {
      return tree(
          shards.mapToPair(shard -> new Tuple2<>(shard.index(), shard.answer(request.value()))));
    }
    Object answers =
        shards
            .context()
            .runJob(shards.rdd(), new Answer(request), ClassTag.apply(double[][].class));
    return added(Stream.of((double[][][]) answers));
  }

  /** The figures of the manual's cost model. */
  synchronized String traffic() {
    return String.format(
        Locale.ROOT,
        "%d passes took %.1f ms each, and moved %d bytes to and from each of %d partitions.",
        jobs,
        nanos / 1e6 / jobs,
        bytes / Math.max(1, jobs),
        shards.getNumPartitions());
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
              .mapValues(SparkCluster::inOrder);
    }
    return inOrder(level.collect());
  }

  private static double[][] inOrder(Iterable<Tuple2<Integer, double[][]>> parts) {
    return added(Streams.stream(parts).sorted(Comparator.comparing(Tuple2::_1)).map(Tuple2::_2));
  }

  private static double[][] added(Stream<double[][]> parts) {
    return parts.filter(sums -> sums.length > 0).reduce(PassRequest::add).orElse(new double[0][]);
  }

  /** No lambda, since Spark would parse the class files behind one again for every job. */
  private record Answer(Broadcast<PassRequest> request)
      implements Function2<TaskContext, Iterator<Shard>, double[][]>, Serializable {
    @Override
    public double[][] apply(TaskContext task, Iterator<Shard> shard) {
      return shard.next().answer(request.value());
    }
  }
}
