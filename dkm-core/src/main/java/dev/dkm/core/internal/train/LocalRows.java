package dev.dkm.core.internal.train;

import dev.dkm.api.spi.Augmentation;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.Feed;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import java.util.List;
import java.util.stream.IntStream;

/** Rows in this process's memory, visited in a new random order in each epoch. */
final class LocalRows implements TrainingRows {

  private final Examples examples;
  private final int[] rows;
  private final long seed;
  private final List<Augmentation> augmentations;
  private final Workers workers;
  private final Epochs epochs;

  private LocalRows(
      Examples examples, int[] rows, long seed, List<Augmentation> augmentations, Workers workers) {
    this.examples = examples;
    this.rows = rows;
    this.seed = seed;
    this.augmentations = augmentations;
    this.workers = workers;
    this.epochs = new Epochs(seed, rows.length);
  }

  /** Some of the examples, augmented as a blueprint plans. */
  static LocalRows of(
      Registry registry,
      Blueprint blueprint,
      Examples examples,
      int[] rows,
      long seed,
      Workers workers) {
    return new LocalRows(
        examples,
        rows,
        seed,
        blueprint.plan().augmentations().stream()
            .map(spec -> registry.create(Augmentation.class, spec))
            .toList(),
        workers);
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
  public Program.Streamer batch(ProgramSpec program, long step, long noiseKey) {
    // A batch that spans two epochs can hold a row twice, which a marginal likelihood takes for a
    // lack of noise.
    IntStream visits =
        program.architecture().isFullRank()
            ? new Epochs(noiseKey, rows.length).batch(0, program.batch())
            : epochs.batch(step, program.batch());
    int[] batch =
        program.batch() == rows.length && augmentations.isEmpty()
            ? rows
            : visits.map(i -> rows[i]).toArray();
    return Program.local(
        new Batch(examples, batch.length, i -> batch[i], noiseKey, augmentations), workers);
  }

  @Override
  public Program.Streamer all(ProgramSpec program) {
    // Shuffled, because a group of images that are all of one class has an unusual mean.
    return Program.local(
        Batch.of(examples, program.architecture().images() ? shuffled(program.rows()) : rows),
        workers);
  }

  private int[] shuffled(int most) {
    return IntStream.of(KeyedRandom.of(seed, "sample").permutation(rows.length))
        .limit(most)
        .map(i -> rows[i])
        .toArray();
  }
}
