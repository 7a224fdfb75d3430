package dev.dkm.network.probe;

import dev.dkm.api.Listener;
import dev.dkm.api.NumericalException;
import dev.dkm.api.internal.Node;
import dev.dkm.api.internal.Op;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.spi.Latent;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.OutputLayer;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.RowsView;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import dev.dkm.network.output.Output;
import dev.dkm.network.predict.NetworkPredictor;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.trace.GivenGraph;
import dev.dkm.network.trace.MatrixRows;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import dev.dkm.network.train.Loss;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private final Architecture architecture;
  private final Rows examples;
  private final Backend backend;
  private final Weights weights;

  /** Blocks as numbers; the data blocks run over examples, then positions. */
  public record Probe(Matrix ii, Matrix ti, Matrix t) {}

  /**
   * On examples that need no preprocessing, a row each; parameters without a value are initialised.
   */
  public Rig(Bench bench, RigModel design, Matrix x, Matrix y, Map<String, Matrix> values) {
    this(bench, design, x, y, values, new SparseMatrix.Builder(x.rows(), x.rows()).build());
  }

  /** The same on linked examples, for layers that mix rows. */
  public Rig(
      Bench bench,
      RigModel design,
      Matrix x,
      Matrix y,
      Map<String, Matrix> values,
      SparseMatrix links) {
    this(bench, design.architecture(bench), x, y, values, links);
  }

  /** The same under a learner's own output layer. */
  public Rig(Bench bench, RigModel design, OutputLayer output, Matrix x, Matrix y) {
    this(
        bench,
        design.architecture(bench).with(output),
        x,
        y,
        Map.of(),
        new SparseMatrix.Builder(x.rows(), x.rows()).build());
  }

  private Rig(
      Bench bench,
      Architecture architecture,
      Matrix x,
      Matrix y,
      Map<String, Matrix> values,
      SparseMatrix links) {
    Rows rows = new MatrixRows(x, y, architecture.schema().columns());
    this.examples =
        new RowsView(rows) {
          @Override
          public Optional<Graph> graph() {
            return Optional.of(new GivenGraph(links, rows));
          }
        };
    this.architecture = architecture.mixesRows() ? architecture.knowing(examples) : architecture;
    this.backend = architecture.backend(x.rows(), bench.workers(), Factoriser.fastest());
    this.weights =
        new Weights(
            values,
            new Weights.Source(
                0, count -> Batch.of(examples.slice(0, count)), backend, Listener.SILENT));
    trace(Trace.Mode.SETTLE);
  }

  /** Standard normal entries, rounded so that they are easy to quote. */
  public static Matrix random(int rows, int columns, long seed) {
    Random random = new Random(seed);
    return Matrix.of(rows, columns, (i, j) -> Math.rint(100 * random.nextGaussian()) / 100);
  }

  /** The value of a formula that has no parameters and no data. */
  public static Matrix constant(Expr expr) {
    return Weights.constant(expr);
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
    trace(Trace.Mode.SETTLE)
        .trace()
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
    Loss loss = new Loss(trace(Trace.Mode.TRAIN), rows, examples.size(), learning, backend);
    loss.use(Program.local(Batch.of(examples), backend.workers()), 1);
    return new RigLoss(loss);
  }

  /** The exposed blocks, in training. */
  public List<Blocks> inTraining() {
    return trace(Trace.Mode.TRAIN).trace().exposed();
  }

  /** The exposed blocks, in prediction. */
  public List<Blocks> inPrediction() {
    return finished().trace().exposed();
  }

  /** The latent functions, in prediction. */
  public List<Latent> latents() {
    return finished().latents();
  }

  /** An exact conjugate model's mean and covariance at more rows, for one target. */
  public List<Matrix> joint(Matrix more, int target) {
    Predictor member = new NetworkPredictor(architecture, weights.values(), Workers.SERIAL);
    Rows rows = new MatrixRows(more, more, examples.columns());
    return List.of(
        Matrix.of(more.rows(), 1, member.predict(rows).means(target)),
        member.covariance(rows, target).orElseThrow());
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
    Predictor member = new NetworkPredictor(architecture, weights.values(), backend.workers());
    return () -> member.predict(examples).means(0);
  }

  /** Their values. */
  public List<Probe> probes() {
    return probes(inPrediction());
  }

  /** The exposed blocks of a model whose state was frozen already, perhaps on other examples. */
  public List<Probe> probesAsFrozen() {
    return probes(trace(Trace.Mode.PREDICT).trace().exposed());
  }

  private List<Probe> probes(List<Blocks> exposed) {
    return exposed.stream()
        .map(blocks -> new Probe(value(blocks.ii()), value(blocks.ti()), value(blocks.t())))
        .toList();
  }

  /** The value of a shared expression, or of a data one on the examples. */
  public Matrix value(Expr expr) {
    return value(expr, IntStream.range(0, examples.size()).toArray());
  }

  public Matrix value(Expr expr, int... rows) {
    if (expr.shape().isShared()) {
      return weights.evaluate(List.of(expr), Batch.of(examples.select(rows)), backend).get(0);
    }
    if (architecture.graph().isPresent()) {
      Matrix all = value(Node.of(Op.STACK, Shape.shared(examples.size(), expr.columns()), expr));
      return Matrix.of(rows.length, all.columns(), (i, j) -> all.get(rows[i], j));
    }
    double[] values =
        Program.prepare(List.of(expr), backend, weights::write)
            .rows(Batch.of(examples.select(rows)), Workers.SERIAL)
            .get(0);
    return Weights.matrix(Shape.shared(values.length / expr.columns(), expr.columns()), values, 0);
  }

  Output trace(Trace.Mode mode) {
    return Output.of(architecture, weights, mode, true);
  }

  /** The prediction network, with its state frozen on the examples. */
  private Output finished() {
    trace(Trace.Mode.SETTLE)
        .trace()
        .freeze(exprs -> weights.evaluate(exprs, Batch.of(examples), backend));
    return trace(Trace.Mode.PREDICT);
  }
}
