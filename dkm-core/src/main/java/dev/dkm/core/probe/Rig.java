package dev.dkm.core.probe;

import dev.dkm.api.Listener;
import dev.dkm.api.NumericalException;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.model.Member;
import dev.dkm.core.internal.model.MemberCovariance;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.train.Loss;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** An untrained network on a few examples, whose blocks, loss and gradients can be looked at. */
public final class Rig {
  /** An input layer whose inducing inputs start at the first position of each example. */
  public static final Spec INPUT = Spec.of("rig-input");

  /** A layer that exposes its input to {@link #probes}. */
  public static final Spec PROBE = Spec.of("rig-probe");

  /** A layer that averages over positions. */
  public static final Spec POOL = Spec.of("rig-pool");

  private final Registry registry;
  private final Architecture architecture;
  private final Examples examples;
  private final Backend backend;
  private final Weights weights;

  /** Blocks as numbers; the data blocks run over examples, then positions. */
  public record Probe(Matrix ii, Matrix ti, Matrix t) {}

  /**
   * On examples that need no preprocessing, a row each; parameters without a value are initialised.
   */
  public Rig(Workbench bench, Design design, Matrix x, Matrix y, Map<String, Matrix> values) {
    this.registry = bench.registry;
    this.architecture = design.architecture();
    this.examples = Examples.of(x, y);
    this.backend = architecture.backend(x.rows(), bench.workers, Factoriser.fastest());
    this.weights =
        new Weights(
            values,
            new Weights.Source(
                0,
                count ->
                    Batch.of(examples, IntStream.range(0, Math.min(count, x.rows())).toArray()),
                backend,
                Listener.SILENT));
    trace(Network.Mode.SETTLE);
  }

  /** Standard normal entries, rounded so that they are easy to quote. */
  public static Matrix random(int rows, int columns, long seed) {
    Random random = new Random(seed);
    return Matrix.of(rows, columns, (i, j) -> Math.rint(100 * random.nextGaussian()) / 100);
  }

  /** The value of a formula that has no parameters and no data. */
  public static Matrix constant(Expr expr) {
    return new Weights(Map.of(), null).evaluate(List.of(expr), Feed.EMPTY, Backend.serial()).get(0);
  }

  /** Whether a symmetric matrix factorises without jitter. */
  public static boolean isPositiveDefinite(Matrix a) {
    Factoriser factoriser = Factoriser.plain();
    try {
      factoriser.cholesky(a.toArray(), new double[a.rows() * a.rows()], a.rows(), "the matrix");
      return factoriser.jitterReport().isEmpty();
    } catch (NumericalException e) {
      return false;
    }
  }

  public int rows() {
    return examples.size();
  }

  /** The parameters and saved state, by name. */
  public Map<String, Matrix> values() {
    return Map.copyOf(weights.values());
  }

  /** Moves every parameter off its start, where symmetries could hide a fault. */
  public Rig shaken(long seed) {
    RigLoss loss = loss(examples.size() + 1);
    double[] point = loss.point();
    Random random = new Random(seed);
    Arrays.setAll(point, i -> point[i] + 0.2 * random.nextGaussian());
    loss.store(point);
    return this;
  }

  /** Adds to the unconstrained value of every hyperparameter. */
  public void move(double shift) {
    trace(Network.Mode.SETTLE)
        .network()
        .groups()
        .forEach(
            (name, group) -> {
              if (group == RateGroup.HYPER) {
                weights
                    .values()
                    .computeIfPresent(
                        name,
                        (key, raw) ->
                            Matrix.of(raw.rows(), raw.columns(), (i, j) -> raw.get(i, j) + shift));
              }
            });
  }

  /** The loss on the examples, as a batch out of so many rows. */
  public RigLoss loss(int rows) {
    return loss(rows, EnumSet.allOf(RateGroup.class));
  }

  /** The same as a function of some groups of parameters. */
  public RigLoss loss(int rows, Set<RateGroup> learning) {
    Loss loss = new Loss(trace(Network.Mode.TRAIN), rows, examples.size(), learning, backend);
    loss.use(Program.local(Batch.of(examples), backend.workers()), 1);
    return new RigLoss(loss);
  }

  /** The exposed blocks, in training. */
  public List<Blocks> inTraining() {
    return trace(Network.Mode.TRAIN).network().exposed();
  }

  /** The exposed blocks, in prediction. */
  public List<Blocks> inPrediction() {
    return finished().network().exposed();
  }

  /** The latent functions, in prediction. */
  public List<Latent> latents() {
    return finished().latents();
  }

  /** An exact conjugate model's mean and covariance at more rows, for one target. */
  public List<Matrix> joint(Matrix more, int target) {
    Member member = new Member(registry, architecture, weights.values(), Workers.SERIAL);
    double[] means =
        member.latents(Batch.of(Examples.of(more, more)), Workers.SERIAL).means(target, 0);
    return List.of(
        Weights.matrix(Shape.shared(means.length, 1), means, 0),
        new MemberCovariance(registry, architecture, weights.values()).of(more, target));
  }

  /** The likelihood of the first target. */
  public RigLikelihood likelihood() {
    return new RigLikelihood(this, finished());
  }

  /**
   * Predicts all examples as a trained model would, and gives the first latent function's means.
   */
  public Supplier<double[]> predictor() {
    finished();
    Member member = new Member(registry, architecture, weights.values(), backend.workers());
    return () -> member.latents(Batch.of(examples), backend.workers()).means(0, 0);
  }

  /** Their values. */
  public List<Probe> probes() {
    return inPrediction().stream()
        .map(blocks -> new Probe(value(blocks.ii()), value(blocks.ti()), value(blocks.t())))
        .toList();
  }

  /** The value of a shared expression, or of a data one on the examples. */
  public Matrix value(Expr expr) {
    return value(expr, IntStream.range(0, examples.size()).toArray());
  }

  public Matrix value(Expr expr, int... rows) {
    if (expr.shape().isShared()) {
      return weights.evaluate(List.of(expr), Batch.of(examples, rows), backend).get(0);
    }
    double[] values =
        Program.prepare(List.of(expr), backend, weights::write)
            .rows(Batch.of(examples, rows), Workers.SERIAL)
            .get(0);
    return Weights.matrix(Shape.shared(values.length / expr.columns(), expr.columns()), values, 0);
  }

  Output trace(Network.Mode mode) {
    return Output.trace(registry, architecture, weights, mode, true);
  }

  /** The prediction network, with its state frozen on the examples. */
  private Output finished() {
    trace(Network.Mode.SETTLE)
        .network()
        .freeze(exprs -> weights.evaluate(exprs, Batch.of(examples), backend));
    return trace(Network.Mode.PREDICT);
  }
}
