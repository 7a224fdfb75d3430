package dev.dkm.network.train;

import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.spi.Augmentation;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import java.util.List;
import java.util.stream.IntStream;

/** Rows in this process's memory, visited in a new random order in each epoch. */
public final class LocalRows implements TrainingRows {
  private final Rows rows;
  private final long seed;
  private final boolean spatial;
  private final List<Augmentation> augmentations;
  private final Workers workers;
  private final Epochs epochs;

  /** Augmented as the architecture's plan says. */
  public LocalRows(Architecture architecture, Rows rows, long seed, Workers workers) {
    this.rows = rows;
    this.seed = seed;
    this.spatial = architecture.schema().spatial();
    this.augmentations = augmentations(architecture);
    this.workers = workers;
    this.epochs = new Epochs(seed, rows.size());
  }

  public static List<Augmentation> augmentations(Architecture architecture) {
    return architecture.plan().augmentations().stream()
        .map(spec -> architecture.catalogue().create(Augmentation.class, spec))
        .toList();
  }

  @Override
  public int count() {
    return rows.size();
  }

  @Override
  public Feed sample(int most) {
    return Batch.of(most >= rows.size() ? rows : shuffled(most));
  }

  @Override
  public Program.Streamer batch(ProgramSpec program, long step, long noiseKey) {
    return stream(
        program.batch() == rows.size() && augmentations.isEmpty()
            ? rows
            : rows.select(epochs.batch(step, program.batch()).toArray()),
        noiseKey);
  }

  @Override
  public Program.Streamer all(ProgramSpec program) {
    // Shuffled, because a group of images that are all of one class has an unusual mean.
    return Program.local(Batch.of(spatial ? shuffled(program.rows()) : rows), workers);
  }

  /** Streams a batch that a learner has chosen. */
  Program.Streamer stream(Rows batch, long noiseKey) {
    return Program.local(new Batch(batch, noiseKey, augmentations), workers);
  }

  private Rows shuffled(int most) {
    return rows.select(
        IntStream.of(KeyedRandom.of(seed, "sample").permutation(rows.size()))
            .limit(most)
            .toArray());
  }
}
