package dev.dkm.spark.internal;

/** Shards that lie elsewhere. */
@FunctionalInterface
public interface Cluster {
  /** Every {@link Shard#answer}, added up by {@link PassRequest#add} in the order of the shards. */
  double[][] sum(PassRequest request);
}
