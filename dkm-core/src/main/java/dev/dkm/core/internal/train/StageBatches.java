package dev.dkm.core.internal.train;

import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.format.MemberFile;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.solve.Focus;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The batches of one stage: the rows' own, until a {@link Focus} takes over where one suits. */
final class StageBatches {
  private final Registry registry;
  private final TrainingRows rows;
  private final ProgramSpec program;
  private final long seed;
  private final Workers workers;
  private @Nullable Matrix focus;

  StageBatches(
      Registry registry,
      TrainingRows rows,
      ProgramSpec program,
      long seed,
      Workers workers,
      Snapshot start) {
    this.registry = registry;
    this.rows = rows;
    this.program = program;
    this.seed = seed;
    this.workers = workers;
    this.focus = start.state().get(MemberFile.FOCUS);
  }

  /**
   * A step's batch.
   *
   * @param done how far through the training the step is
   * @param learned the weights as they stand, which are asked for once at most
   */
  Program.Streamer get(
      long step, long noiseKey, double done, Supplier<Map<String, Matrix>> learned) {
    if (!Focus.suits(program.architecture(), rows.count(), program.batch()) || done < Focus.START) {
      return rows.batch(program, step, noiseKey);
    }
    Feed all = rows.sample(Integer.MAX_VALUE);
    if (focus == null) {
      focus =
          Focus.batches(
              registry, program.architecture(), learned.get(), all, program.batch(), seed, workers);
    }
    double[] places = focus.row((int) (step % focus.rows()));
    return Program.local(
        all.select(Arrays.stream(places).mapToInt(place -> (int) place).toArray()), workers);
  }

  /** What a checkpoint must keep. */
  Map<String, Matrix> state() {
    return focus == null ? Map.of() : Map.of(MemberFile.FOCUS, focus);
  }
}
