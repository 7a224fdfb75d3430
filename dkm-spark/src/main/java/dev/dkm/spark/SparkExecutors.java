package dev.dkm.spark;

import dev.dkm.spark.internal.Cluster;
import dev.dkm.spark.internal.Executors;
import dev.dkm.spark.internal.PartRequest;
import dev.dkm.spark.internal.Shard;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The tasks of one fit, and the shards that it caches until it is closed. */
final class SparkExecutors implements Executors, AutoCloseable {
  private final JavaSparkContext context;
  private final Function<byte[], JavaRDD<Shard>> dealer;
  private @Nullable JavaRDD<Shard> shards;
  private @Nullable SparkCluster cluster;

  SparkExecutors(SparkSession session, Function<byte[], JavaRDD<Shard>> dealer) {
    this.context = JavaSparkContext.fromSparkContext(session.sparkContext());
    this.dealer = dealer;
  }

  @Override
  public Cluster shards(byte[] preprocessing) {
    shards = dealer.apply(preprocessing).persist(StorageLevel.MEMORY_AND_DISK());
    shards.count();
    cluster = new SparkCluster(shards);
    return cluster;
  }

  @Override
  public List<Map<String, double[][]>> answers(List<PartRequest> parts) {
    return context.parallelize(parts, parts.size()).map(PartRequest::answer).collect();
  }

  @Override
  public void close() {
    if (cluster != null) {
      LoggerFactory.getLogger(SparkExecutors.class).info(cluster.traffic());
    }
    if (shards != null) {
      shards.unpersist(false);
    }
  }
}
