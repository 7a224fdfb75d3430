package dev.dkm.network.train;

import dev.dkm.api.InputException;
import dev.dkm.api.NumericalException;
import dev.dkm.api.math.KeyedRandom;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Stage;
import dev.dkm.api.spi.learner.Job;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import dev.dkm.network.output.Output;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Trains one network through its plan's stages, backing off when the numbers break down. */
public final class Training {
  /** The name under which the weights keep the objective that training reached. */
  public static final String OBJECTIVE = "objective";

  /** Enough images for their means to be within about 1%. A conjugate posterior needs all. */
  public static final int FREEZING_IMAGES = 4096;

  /** A very short training takes fewer, so that its end costs less than its steps. */
  private static final int FEWEST_FREEZING_IMAGES = 256;

  private static final int MOST_SETBACKS = 12;
  private static final double BACK_OFF = 0.3;

  /**
   * What a checkpoint keeps: the optimiser's state, the last point whose loss was sound, how often
   * training has backed off, and the yardstick for divergence.
   */
  private static final String OPTIMISER = "optimiser";

  private static final String PREVIOUS = "previous";
  private static final String SETBACKS = "setbacks";
  private static final String FIRST_LOSS = "firstLoss";

  private final Architecture architecture;
  private final int plannedRows;
  private final TrainingRows rows;
  private final Job job;
  private final Optional<Network.Steering> steering;
  private final Workers workers;
  private final Factoriser factoriser = Factoriser.fastest();
  private final Weights weights;
  private int setbacks;
  private double firstLoss;

  /**
   * Gets ready.
   *
   * @param plannedRows a batch of so many stands for all rows
   * @param steering only for rows that are the job's own
   */
  public Training(
      Architecture architecture,
      int plannedRows,
      TrainingRows rows,
      Job job,
      Optional<Network.Steering> steering,
      Workers workers) {
    this.architecture = architecture;
    this.plannedRows = plannedRows;
    this.rows = rows;
    this.job = job;
    this.steering = steering;
    this.workers = workers;
    this.weights =
        new Weights(
            job.start().weights(),
            new Weights.Source(job.seed(), rows::sample, backend(1), job.listener()));
    this.setbacks = job.step() == 0 ? 0 : (int) saved(SETBACKS, 1)[0];
    this.firstLoss = job.step() == 0 ? Double.NaN : saved(FIRST_LOSS, 1)[0];
  }

  /** The finished weights. */
  public Map<String, Matrix> run() {
    try {
      trace(Trace.Mode.SETTLE, true);
    } catch (NumericalException e) {
      throw failed(String.valueOf(e.getMessage()));
    }
    long end = 0;
    boolean learnsGrams = false;
    for (Stage stage : architecture.plan().stages()) {
      long first = end;
      end += job.isPaced() ? job.steps() : stage.steps();
      learnsGrams |= stage.rates().containsKey(RateGroup.GRAM);
      if (job.step() < end) {
        new StageRun(stage, first, learnsGrams).run();
      }
    }
    Map<String, Matrix> finished = finished();
    factoriser.jitterReport().ifPresent(job.listener()::note);
    return finished;
  }

  /** A copy of the weights, with the state that prediction needs. */
  private Map<String, Matrix> finished() {
    try {
      return steering.map(own -> own.finish(Map.copyOf(weights.values()))).orElseGet(this::frozen);
    } catch (NumericalException e) {
      throw failed(String.valueOf(e.getMessage()));
    }
  }

  private Map<String, Matrix> frozen() {
    Weights copy = new Weights(weights.values(), null);
    Output output = Output.of(architecture, copy, Trace.Mode.SETTLE, true);
    int count = rows.count();
    if (architecture.schema().spatial() && !output.likelihood().isConjugate()) {
      long seen = job.step() * architecture.plan().stages().get(0).batch();
      count =
          (int)
              Math.min(
                  Math.min(count, FREEZING_IMAGES), Math.max(FEWEST_FREEZING_IMAGES, seen / 4));
    }
    ProgramSpec program = ProgramSpec.of(copy, count, 0, Set.of(), true);
    output.trace().freeze(exprs -> copy.evaluate(exprs, rows.all(program), backend(1)));
    return copy.values();
  }

  private Output trace(Trace.Mode mode, boolean learnsGrams) {
    return Output.of(architecture, weights, mode, learnsGrams);
  }

  private Backend backend(int batch) {
    return architecture.backend(batch, workers, factoriser);
  }

  private double[] saved(String name, int length) {
    Matrix saved = job.start().state().get(name);
    if (saved == null || saved.rows() != 1 || saved.columns() != length) {
      throw new InputException(
          "The checkpoint is damaged: it does not fit the model; restore it from a copy, or train"
              + " again.");
    }
    return saved.toArray();
  }

  private NumericalException failed(String cause) {
    return new NumericalException(
        "Training stopped at step "
            + (job.step() + 1)
            + ": "
            + cause
            + ". Lower --rate, or check a plugin's kernel with dkm plugin check.");
  }

  private final class StageRun {
    private final Stage stage;
    private final long first;
    private final ProgramSpec program;
    private final Loss loss;
    private final Optimiser optimiser;
    private final double[] point;
    private final double[] state;

    /** The last point whose loss was sound. */
    private double[] previous;

    StageRun(Stage stage, long first, boolean learnsGrams) {
      this.stage = stage;
      this.first = first;
      // Members' sizes differ by a few rows, and a full batch must stay one.
      int batch =
          stage.batch() >= plannedRows ? rows.count() : Math.min(stage.batch(), rows.count());
      Set<RateGroup> learning = stage.rates().keySet();
      loss =
          new Loss(
              trace(Trace.Mode.TRAIN, learnsGrams), rows.count(), batch, learning, backend(batch));
      program = ProgramSpec.of(weights, rows.count(), batch, learning, learnsGrams);
      optimiser = architecture.catalogue().create(Optimiser.class, stage.optimiser());
      point = loss.point();
      int size = optimiser.stateSize(point.length);
      state = job.step() == first ? new double[size] : saved(OPTIMISER, size);
      previous = job.step() == first ? point.clone() : saved(PREVIOUS, point.length);
    }

    void run() {
      double[] rates = new double[point.length];
      double[] before = new double[point.length];
      for (long step = job.step(); step < end(); step = job.step()) {
        long keyed = optimiser.needsFixedObjective() ? first : step;
        long key = KeyedRandom.key(job.seed(), keyed);
        loss.use(batch(keyed, key), key);
        loss.rates(stage.rates(), schedule(step) * Math.pow(BACK_OFF, setbacks), rates);
        System.arraycopy(point, 0, before, 0, point.length);
        double value = optimiser.step(loss, point, state, rates);
        firstLoss = step == 0 ? value : firstLoss;
        if (!isSound(value)) {
          backOff(Double.isNaN(value) ? loss.failure() : "the loss diverged");
          continue;
        }
        double[] spare = previous;
        previous = before;
        before = spare;
        if (step + 1 == end()) {
          double reached = loss.evaluate(point);
          if (!isSound(reached)) {
            // No later step will vouch for this move.
            System.arraycopy(previous, 0, point, 0, point.length);
          }
          weights
              .values()
              .put(
                  OBJECTIVE,
                  Matrix.filled(1, 1, -(isSound(reached) ? reached : value) * rows.count()));
        }
        job.stepped(
            value,
            this::checkpoint,
            () -> {
              loss.store(point);
              return finished();
            });
      }
      loss.store(point);
    }

    private Program.Streamer batch(long step, long key) {
      return steering.isPresent() && rows instanceof LocalRows local
          ? local.stream(
              job.rows().select(steering.get().batch(step, key, program.batch(), this::learned)),
              key)
          : rows.batch(program, step, key);
    }

    private Map<String, Matrix> learned() {
      loss.store(point);
      return Map.copyOf(weights.values());
    }

    private Job.Checkpoint checkpoint() {
      Map<String, Matrix> all =
          new HashMap<>(steering.map(Network.Steering::state).orElse(Map.of()));
      all.put(OPTIMISER, Matrix.of(state));
      all.put(PREVIOUS, Matrix.of(previous));
      all.put(SETBACKS, Matrix.filled(1, 1, setbacks));
      all.put(FIRST_LOSS, Matrix.filled(1, 1, firstLoss));
      return new Job.Checkpoint(learned(), all);
    }

    private long end() {
      return job.isPaced() ? job.steps() : first + stage.steps();
    }

    private boolean isSound(double value) {
      return architecture.output().isPresent()
          ? Double.isFinite(value)
          : value <= firstLoss + 1e3 * (1 + Math.abs(firstLoss));
    }

    private double schedule(long step) {
      return optimiser.schedule(
          job.isPaced() ? job.done(step) : (step - first + 0.5) / stage.steps());
    }

    private void backOff(String cause) {
      if (job.step() == 0 || ++setbacks > MOST_SETBACKS) {
        throw failed(cause);
      }
      job.listener()
          .warning(
              "At step "
                  + (job.step() + 1)
                  + " "
                  + cause
                  + "; going back to the last good state with a lower learning rate.");
      System.arraycopy(previous, 0, point, 0, point.length);
      Arrays.fill(state, 0);
    }
  }
}
