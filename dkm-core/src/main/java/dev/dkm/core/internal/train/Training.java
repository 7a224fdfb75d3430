package dev.dkm.core.internal.train;

import dev.dkm.api.Listener;
import dev.dkm.api.NumericalException;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Stage;
import dev.dkm.core.internal.engine.Backend;
import dev.dkm.core.internal.engine.KeyedRandom;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.io.Container;
import dev.dkm.core.internal.io.Prefixes;
import dev.dkm.core.internal.linalg.Factoriser;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.plugin.Registry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Trains one network through its plan's stages, backing off when the numbers break down. */
final class Training {
  private static final int MOST_SETBACKS = 12;
  private static final double BACK_OFF = 0.3;
  private static final double WARM_UP = 0.05;
  private static final int HISTORY_POINTS = 200;

  /** Enough images for their means to be within about 1%. A Gaussian posterior needs all. */
  private static final int FREEZING_IMAGES = 4096;

  /** Where a training reports to. */
  interface Monitor {
    /** Called after every step, with the means to take a snapshot. */
    void stepped(long step, double loss, Supplier<Container<Snapshot>> snapshot);
  }

  private final Registry registry;
  private final Blueprint blueprint;
  private final Rows rows;
  private final long seed;
  private final Workers workers;
  private final Listener listener;
  private final Factoriser factoriser = Factoriser.fastest();
  private final Container<Snapshot> start;
  private final Weights weights;
  private final List<Double> losses;
  private long step;
  private int setbacks;
  private double firstLoss;

  Training(
      Registry registry,
      Blueprint blueprint,
      Rows rows,
      long seed,
      Workers workers,
      Listener listener,
      Container<Snapshot> start) {
    this.registry = registry;
    this.blueprint = blueprint;
    this.rows = rows;
    this.seed = seed;
    this.workers = workers;
    this.listener = listener;
    this.start = start;
    this.weights =
        new Weights(
            Prefixes.strip(Snapshot.WEIGHTS, start.matrices()),
            new Weights.Source(seed, rows::sample, backend(1), listener));
    this.losses = new ArrayList<>(start.header().losses());
    this.step = start.header().step();
    this.setbacks = start.header().setbacks();
    this.firstLoss = start.header().firstLoss();
  }

  Container<Snapshot> run(Monitor monitor) {
    if (start.header().finished()) {
      return start;
    }
    try {
      network(Network.Mode.SETTLE, true);
    } catch (NumericalException e) {
      throw failed(String.valueOf(e.getMessage()));
    }
    long end = 0;
    boolean learnsGrams = false;
    for (Stage stage : blueprint.plan().stages()) {
      end += stage.steps();
      learnsGrams |= stage.rates().containsKey(RateGroup.GRAM);
      if (step < end) {
        new StageRun(stage, end - stage.steps(), learnsGrams).run(monitor);
      }
    }
    freeze();
    factoriser.jitterReport().ifPresent(listener::note);
    return snapshot(Map.of(), true);
  }

  private void freeze() {
    Architecture architecture = blueprint.architecture();
    boolean sampled = architecture.float32() && !architecture.likelihood().id().equals("gaussian");
    Job job =
        new Job(
            architecture,
            Job.shapes(weights),
            Math.min(rows.count(), sampled ? FREEZING_IMAGES : Integer.MAX_VALUE),
            0,
            List.of(),
            true);
    try {
      network(Network.Mode.SETTLE, true)
          .freeze(exprs -> weights.evaluate(exprs, rows.all(job), backend(1)));
    } catch (NumericalException e) {
      throw failed(String.valueOf(e.getMessage()));
    }
    weights
        .values()
        .forEach(
            (name, value) -> {
              if (!Arrays.stream(value.toArray()).allMatch(Double::isFinite)) {
                throw failed(name + " is not finite");
              }
            });
  }

  private Network network(Network.Mode mode, boolean learnsGrams) {
    return new Network(registry, blueprint.architecture(), weights, mode, learnsGrams);
  }

  private Backend backend(int batch) {
    return blueprint.architecture().backend(batch, workers, factoriser);
  }

  private Container<Snapshot> snapshot(Map<String, Matrix> extra, boolean finished) {
    Map<String, Matrix> matrices = new HashMap<>(extra);
    matrices.putAll(Prefixes.add(Snapshot.WEIGHTS, weights.values()));
    return new Container<>(
        new Snapshot(step, setbacks, firstLoss, List.copyOf(losses), finished), matrices);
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
    private final Job job;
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
              network(Network.Mode.TRAIN, learnsGrams),
              weights,
              rows.count(),
              batch,
              learning,
              backend(batch));
      job =
          new Job(
              blueprint.architecture(),
              Job.shapes(weights),
              rows.count(),
              batch,
              List.copyOf(learning),
              learnsGrams);
      optimiser = registry.create(Optimiser.class, stage.optimiser());
      point = loss.point();
      state = restored(Snapshot.OPTIMISER, new double[optimiser.stateSize(point.length)]);
      previous = restored(Snapshot.PREVIOUS, point.clone());
    }

    void run(Monitor monitor) {
      double[] rates = new double[point.length];
      double[] before = new double[point.length];
      while (step < first + stage.steps()) {
        long keyed = optimiser.needsFixedObjective() ? first : step;
        long key = KeyedRandom.key(seed, keyed);
        loss.use(rows.batch(job, keyed, key), key);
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
        if (step == first + stage.steps()
            && !isSound(loss.evaluate(point))) { // No later step will vouch for this move.
          System.arraycopy(previous, 0, point, 0, point.length);
        }
        monitor.stepped(
            step,
            value,
            () -> {
              loss.store(point);
              return snapshot(
                  Map.of(
                      Snapshot.OPTIMISER, Matrix.of(state), Snapshot.PREVIOUS, Matrix.of(previous)),
                  false);
            });
      }
      loss.store(point);
    }

    private boolean isSound(double value) {
      return value <= firstLoss + 1e3 * (1 + Math.abs(firstLoss));
    }

    private double schedule() {
      double done = (step - first + 0.5) / stage.steps();
      return Math.min(1, done / WARM_UP) * (1 + StrictMath.cos(Math.PI * done)) / 2;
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
      Matrix saved = start.matrices().get(name);
      if (saved == null || saved.rows() != 1 || saved.columns() != fresh.length) {
        throw Container.damaged("The checkpoint", "it does not fit the model");
      }
      return saved.toArray();
    }
  }
}
