package dev.dkm.core.internal.train;

import dev.dkm.api.spi.Augmentation;
import dev.dkm.core.internal.data.Examples;
import dev.dkm.core.internal.engine.Feed;
import dev.dkm.core.internal.engine.KeyedRandom;
import dev.dkm.core.internal.engine.Program;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.network.Batch;
import java.util.List;
import java.util.stream.IntStream;

/** Rows in this process's memory, visited in a new random order in each epoch. */
public final class LocalRows implements Rows {

  private final Examples examples;
  private final int[] rows;
  private final long seed;
  private final List<Augmentation> augmentations;
  private final Workers workers;
  private final Epochs epochs;

  public LocalRows(
      Examples examples, int[] rows, long seed, List<Augmentation> augmentations, Workers workers) {
    this.examples = examples;
    this.rows = rows;
    this.seed = seed;
    this.augmentations = augmentations;
    this.workers = workers;
    this.epochs = new Epochs(seed, rows.length);
  }

  @Override
  public int count() {
    return rows.length;
  }

  @Override
  public Feed sample(int most) {
    return Batch.of(examples, most >= rows.length ? rows : shuffled(most));
  }

  @Override
  public Program.Streamer batch(Job job, long step, long noiseKey) {
    int[] batch =
        job.batch() == rows.length && augmentations.isEmpty()
            ? rows
            : epochs.batch(step, job.batch()).map(i -> rows[i]).toArray();
    return Program.local(
        new Batch(examples, batch.length, i -> batch[i], noiseKey, augmentations), workers);
  }

  @Override
  public Program.Streamer all(Job job) {
    // Shuffled, because a group of images that are all of one class has an unusual mean.
    return Program.local(
        Batch.of(examples, job.architecture().float32() ? shuffled(job.rows()) : rows), workers);
  }

  private int[] shuffled(int most) {
    return IntStream.of(KeyedRandom.of(seed, "sample").permutation(rows.length))
        .limit(most)
        .map(i -> rows[i])
        .toArray();
  }
}
