package dev.dkm.core.distributed;

import dev.dkm.api.Options;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.format.Headers;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.train.Epochs;
import dev.dkm.core.internal.train.ProgramSpec;
import dev.dkm.core.internal.train.TrainingRows;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import java.util.List;
import java.util.stream.IntStream;

/** Rows that a cluster streams: each pass sends its inputs, and gets back its sums. */
final class ClusterRows implements TrainingRows {
  private final Cluster cluster;
  private final int count;
  private final Examples sample;
  private final List<Spec> augmentations;
  private final Options options;
  private final Epochs epochs;

  ClusterRows(
      Cluster cluster,
      int count,
      Examples sample,
      List<Spec> augmentations,
      Options options,
      long seed) {
    this.cluster = cluster;
    this.count = count;
    this.sample = sample;
    this.augmentations = augmentations;
    this.options = options;
    this.epochs = new Epochs(seed, Shard.groups(count));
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
  public Program.Streamer batch(ProgramSpec program, long step, long noiseKey) {
    int[] groups =
        program.batch() == count
            ? new int[0]
            : epochs.batch(step, program.batch() / Shard.GROUP).toArray();
    return stream(program, groups, count, noiseKey, augmentations);
  }

  @Override
  public Program.Streamer all(ProgramSpec program) {
    return stream(program, new int[0], program.rows(), 0, List.of());
  }

  private Program.Streamer stream(
      ProgramSpec program, int[] groups, int ids, long noiseKey, List<Spec> changes) {
    byte[] json = Headers.write(PassRequest.Description.of(program, changes, options));
    return (index, pass, inputs, totals) ->
        PassRequest.add(
            totals.toArray(double[][]::new),
            cluster.sum(
                new PassRequest(
                    json, index, inputs.toArray(double[][]::new), groups, ids, noiseKey)));
  }
}
