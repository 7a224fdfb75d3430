package dev.dkm.spark.internal;

import java.util.List;
import java.util.Map;

/** What a fit asks of Spark. */
public interface Executors {
  /** Has all training rows encoded and cached. It is called at most once. */
  Cluster shards(byte[] preprocessing);

  /** Each {@link PartRequest#answer}, in order. */
  List<Map<String, double[][]>> answers(List<PartRequest> parts);
}
