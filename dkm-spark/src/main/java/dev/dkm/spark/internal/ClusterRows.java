package dev.dkm.spark.internal;

import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.files.format.Headers;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.train.Epochs;
import dev.dkm.network.train.ProgramSpec;
import dev.dkm.network.train.TrainingRows;
import java.util.function.Function;

/** Rows that a cluster streams: each pass sends its inputs, and gets back its sums. */
final class ClusterRows implements TrainingRows {
  private final Cluster cluster;
  private final int count;
  private final Rows sample;

  /** What a program is sent with. */
  private final Function<ProgramSpec, PassRequest.Description> description;

  private final Epochs epochs;

  ClusterRows(
      Cluster cluster,
      int count,
      Rows sample,
      Function<ProgramSpec, PassRequest.Description> description,
      long seed) {
    this.cluster = cluster;
    this.count = count;
    this.sample = sample;
    this.description = description;
    this.epochs = new Epochs(seed, Shard.groups(count));
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public Feed sample(int most) {
    return Batch.of(sample.slice(0, most));
  }

  @Override
  public Program.Streamer batch(ProgramSpec program, long step, long noiseKey) {
    int[] groups =
        program.batch() == count
            ? new int[0]
            : epochs.batch(step, program.batch() / Shard.GROUP).toArray();
    return stream(program, groups, count, noiseKey);
  }

  @Override
  public Program.Streamer all(ProgramSpec program) {
    return stream(program, new int[0], program.rows(), 0);
  }

  private Program.Streamer stream(ProgramSpec program, int[] groups, int ids, long noiseKey) {
    byte[] json = Headers.write(description.apply(program));
    return (index, pass, inputs, totals) ->
        PassRequest.add(
            totals.toArray(double[][]::new),
            cluster.sum(
                new PassRequest(
                    json, index, inputs.toArray(double[][]::new), groups, ids, noiseKey)));
  }
}
