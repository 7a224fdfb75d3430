package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.NumericalException;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.format.Container;
import dev.dkm.core.internal.format.MemberFile;
import dev.dkm.core.internal.model.Learned;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.solve.Solver;
import dev.dkm.engine.Backend;
import dev.dkm.engine.KeyedRandom;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Trains one network through its plan's stages, backing off when the numbers break down. */
final class Training {
  private static final int MOST_SETBACKS = 12;
  private static final double BACK_OFF = 0.3;

  private static final int HISTORY_POINTS = 200;

  /** Enough images for their means to be within about 1%. A conjugate posterior needs all. */
  private static final int FREEZING_IMAGES = 4096;

  /** A very short training takes fewer, so that its end costs less than its steps. */
  private static final int FEWEST_FREEZING_IMAGES = 256;

  private final Registry registry;
  private final Blueprint blueprint;
  private final TrainingRows rows;
  private final long seed;
  private final Workers workers;
  private final Listener listener;
  private final Factoriser factoriser = Factoriser.fastest();
  private final Snapshot start;
  private final Weights weights;
  private final List<Double> losses;
  private long step;
  private int setbacks;
  private double firstLoss;
  private Snapshot.Best best;

  /** Replaces the steps of a plan with one stage. */
  private @Nullable Pace pace;

  Training(
      Registry registry,
      Blueprint blueprint,
      TrainingRows rows,
      long seed,
      Workers workers,
      Listener listener,
      Snapshot start) {
    this.registry = registry;
    this.blueprint = blueprint;
    this.rows = rows;
    this.seed = seed;
    this.workers = workers;
    this.listener = listener;
    this.start = start;
    this.weights =
        new Weights(start.weights(), new Weights.Source(seed, rows::sample, backend(1), listener));
    this.losses = new ArrayList<>(start.losses());
    this.step = start.step();
    this.setbacks = start.setbacks();
    this.firstLoss = start.firstLoss();
    this.best = start.best();
    this.pace = start.pace().isEmpty() ? null : new Pace(start.pace());
  }

  Snapshot run(Monitor monitor) {
    if (start.finished()) {
      return start;
    }
    try {
      trace(Network.Mode.SETTLE, true);
    } catch (NumericalException e) {
      throw failed(String.valueOf(e.getMessage()));
    }
    long end = 0;
    boolean learnsGrams = false;
    for (Stage stage : blueprint.plan().stages()) {
      long first = end;
      end += pace == null ? stage.steps() : pace.steps();
      learnsGrams |= stage.rates().containsKey(RateGroup.GRAM);
      if (step < end) {
        new StageRun(stage, first, learnsGrams).run(monitor);
      }
    }
    check(monitor);
    factoriser.jitterReport().ifPresent(listener::note);
    return new Snapshot(
        step,
        setbacks,
        firstLoss,
        List.copyOf(losses),
        true,
        Map.copyOf(best.weights()),
        Map.of(),
        paceParts(),
        Snapshot.Best.NONE);
  }

  /** How many examples the end of a training predicts. */
  static int freezingRows(int rows) {
    return Math.min(rows, FREEZING_IMAGES);
  }

  /** A copy of the weights, with the state that prediction needs. */
  private Map<String, Matrix> finished() {
    Architecture architecture = blueprint.architecture();
    Map<String, Matrix> values;
    try {
      values =
          architecture.isFullRank()
              ? new Solver(registry, architecture, weights.values(), workers, factoriser)
                  .solve(rows.sample(Integer.MAX_VALUE), seed)
              : frozen(architecture);
    } catch (NumericalException e) {
      throw failed(String.valueOf(e.getMessage()));
    }
    values.forEach(
        (name, value) -> {
          if (!Arrays.stream(value.toArray()).allMatch(Double::isFinite)) {
            throw failed(name + " is not finite");
          }
        });
    return values;
  }

  private Map<String, Matrix> frozen(Architecture architecture) {
    Weights copy = new Weights(weights.values(), null);
    Output output = Output.trace(registry, architecture, copy, Network.Mode.SETTLE, true);
    boolean sampled = architecture.images() && !output.likelihood().isConjugate();
    ProgramSpec program =
        new ProgramSpec(
            architecture,
            ProgramSpec.shapes(copy),
            copy.facts(),
            sampled
                ? freezingRows(
                    (int)
                        Math.min(
                            rows.count(),
                            Math.max(
                                FEWEST_FREEZING_IMAGES,
                                step * blueprint.plan().stages().get(0).batch() / 4)))
                : rows.count(),
            0,
            List.of(),
            true);
    output.network().freeze(exprs -> copy.evaluate(exprs, rows.all(program), backend(1)));
    return copy.values();
  }

  /** Scores the model as it stands, and keeps it if none has done better. */
  private void check(Monitor monitor) {
    Map<String, Matrix> candidate = finished();
    double score = monitor.score(step, candidate);
    if (best.weights().isEmpty() || !(score < best.score())) {
      best = new Snapshot.Best(candidate, score);
    }
  }

  private long steps() {
    return pace == null ? blueprint.steps() : pace.steps();
  }

  /** How far through the whole training the middle of a step is. */
  private double done(long at) {
    return pace == null ? (at + 0.5) / blueprint.steps() : pace.done(at);
  }

  private Output trace(Network.Mode mode, boolean learnsGrams) {
    return Output.trace(registry, blueprint.architecture(), weights, mode, learnsGrams);
  }

  private Backend backend(int batch) {
    return blueprint.architecture().backend(batch, workers, factoriser);
  }

  private List<Integer> paceParts() {
    return pace == null ? List.of() : pace.parts();
  }

  private NumericalException failed(String cause) {
    return new NumericalException(
        "Training stopped at step "
            + (step + 1)
            + ": "
            + cause
            + ". Lower --rate, or check a plugin's kernel with dkm plugin check.");
  }

  private final class StageRun {
    private final Stage stage;
    private final long first;
    private final StageBatches batches;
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
          stage.batch() >= blueprint.rows() ? rows.count() : Math.min(stage.batch(), rows.count());
      Set<RateGroup> learning = stage.rates().keySet();
      loss =
          new Loss(
              trace(Network.Mode.TRAIN, learnsGrams),
              rows.count(),
              batch,
              learning,
              backend(batch));
      ProgramSpec program =
          new ProgramSpec(
              blueprint.architecture(),
              ProgramSpec.shapes(weights),
              weights.facts(),
              rows.count(),
              batch,
              List.copyOf(learning),
              learnsGrams);
      batches = new StageBatches(registry, rows, program, seed, workers, start);
      optimiser = registry.create(Optimiser.class, stage.optimiser());
      point = loss.point();
      state = restored(MemberFile.OPTIMISER, new double[optimiser.stateSize(point.length)]);
      previous = restored(MemberFile.PREVIOUS, point.clone());
    }

    void run(Monitor monitor) {
      double[] rates = new double[point.length];
      double[] before = new double[point.length];
      while (step < end()) {
        long keyed = optimiser.needsFixedObjective() ? first : step;
        long key = KeyedRandom.key(seed, keyed);
        loss.use(batches.get(keyed, key, done(keyed), this::learned), key);
        loss.rates(stage.rates(), schedule() * Math.pow(BACK_OFF, setbacks), rates);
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
        if (step++ % ((blueprint.steps() + HISTORY_POINTS - 1) / HISTORY_POINTS) == 0) {
          losses.add(value);
        }
        if (pace != null) {
          pace = monitor.revise(pace, step);
        }
        if (step == end()) {
          double reached = loss.evaluate(point);
          if (!isSound(reached)) {
            // No later step will vouch for this move.
            System.arraycopy(previous, 0, point, 0, point.length);
          }
          weights
              .values()
              .put(
                  Learned.OBJECTIVE,
                  Matrix.filled(1, 1, -(isSound(reached) ? reached : value) * rows.count()));
        }
        if (step < steps()
            && (int) (done(step) * monitor.checks()) > (int) (done(step - 1) * monitor.checks())) {
          loss.store(point);
          check(monitor);
        }
        monitor.stepped(
            step,
            steps(),
            value,
            () ->
                new Snapshot(
                    step,
                    setbacks,
                    firstLoss,
                    List.copyOf(losses),
                    false,
                    Map.copyOf(learned()),
                    state(),
                    paceParts(),
                    best));
      }
      loss.store(point);
    }

    private Map<String, Matrix> learned() {
      loss.store(point);
      return weights.values();
    }

    private Map<String, Matrix> state() {
      Map<String, Matrix> all = new HashMap<>(batches.state());
      all.put(MemberFile.OPTIMISER, Matrix.of(state));
      all.put(MemberFile.PREVIOUS, Matrix.of(previous));
      return all;
    }

    private long end() {
      return pace == null ? first + stage.steps() : pace.steps();
    }

    /**
     * A full-rank batch that surprises a kernel with little noise has a huge loss, and teaches it.
     */
    private boolean isSound(double value) {
      return blueprint.architecture().isFullRank()
          ? Double.isFinite(value)
          : value <= firstLoss + 1e3 * (1 + Math.abs(firstLoss));
    }

    private double schedule() {
      return optimiser.schedule(
          pace == null ? (step - first + 0.5) / stage.steps() : pace.done(step));
    }

    private void backOff(String cause) {
      if (step == 0 || ++setbacks > MOST_SETBACKS) {
        throw failed(cause);
      }
      listener.warning(
          "At step "
              + (step + 1)
              + " "
              + cause
              + "; going back to the last good state with a lower learning rate.");
      System.arraycopy(previous, 0, point, 0, point.length);
      Arrays.fill(state, 0);
    }

    private double[] restored(String name, double[] fresh) {
      if (step == first) {
        return fresh;
      }
      Matrix saved = start.state().get(name);
      if (saved == null || saved.rows() != 1 || saved.columns() != fresh.length) {
        throw Container.damaged("The checkpoint", "it does not fit the model");
      }
      return saved.toArray();
    }
  }
}
