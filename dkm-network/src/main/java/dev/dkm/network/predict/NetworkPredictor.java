package dev.dkm.network.predict;

import com.google.common.base.Suppliers;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.SparseMatrix;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.learner.HeldRows;
import dev.dkm.api.spi.learner.Marginals;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Walk;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Workers;
import dev.dkm.network.output.Output;
import dev.dkm.network.output.TrainedLikelihood;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Widening;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One trained network with its inducing side worked out. It factorises in plain Java, so that it
 * predicts the same bits before and after saving.
 */
public final class NetworkPredictor implements Predictor {
  private final Architecture architecture;
  private final Map<String, Matrix> weights;
  private final Workers workers;
  private final Function<Rows, List<double[]>> moments;
  private final Supplier<WalkingPass> walking;
  private final Likelihood likelihood;
  private final List<TrainedLikelihood> trained;
  private final int gramCount;
  private final boolean plainInputs;

  public NetworkPredictor(Architecture architecture, Map<String, Matrix> weights, Workers workers) {
    this.architecture = architecture;
    this.weights = weights;
    this.workers = workers;
    Output output = Output.of(architecture.predicting(weights), weights);
    moments = architecture.mixesRows() ? onGraphs() : rowByRow(output);
    walking =
        Suppliers.memoize(
            () -> {
              Output exact = Output.of(architecture, weights);
              return new WalkingPass(exact.trace(), moments(exact), workers);
            });
    likelihood = output.likelihood();
    trained = IntStream.range(0, output.count()).mapToObj(output::trained).toList();
    gramCount = output.trace().exposed().size();
    plainInputs = output.trace().keepsPlainInputs();
  }

  @Override
  public Marginals predict(Rows rows) {
    return new NetworkMarginals(
        rows instanceof Walk walk ? walking.get().rows(walk) : moments.apply(rows),
        likelihood,
        trained,
        architecture.schema(),
        rows);
  }

  @Override
  public Optional<Matrix> covariance(Rows rows, int target) {
    return Optional.of(new RowCovariance(architecture, weights, rows).of(target));
  }

  @Override
  public Optional<Matrix> kernel(Rows rows) {
    return new RowCovariance(architecture, weights, rows)
        .kernel()
        .or(() -> Optional.of(representations(true, rows).top(rows)));
  }

  @Override
  public List<Matrix> grams(Rows rows, boolean learned) {
    return representations(learned, rows).grams(rows);
  }

  @Override
  public int gramCount() {
    return gramCount;
  }

  @Override
  public Optional<Matrix> embed(Rows rows, int layer) {
    return Optional.of(representations(true, rows).embed(rows, layer));
  }

  @Override
  public Map<String, Double> hyperparameters() {
    return new Learned(architecture, weights).hyperparameters();
  }

  @Override
  public Map<String, Double> objective() {
    return new Learned(architecture, weights).objective();
  }

  @Override
  public Optional<HeldRows> heldRows() {
    Matrix features = weights.get(Network.ROWS);
    List<Matrix> others =
        Output.kept(architecture).stream().map(name -> weights.get(Network.OUTPUT + name)).toList();
    if (features == null || others.stream().anyMatch(Objects::isNull)) {
      return Optional.empty();
    }
    boolean rounded = Arrays.stream(features.toArray()).allMatch(value -> value == (float) value);
    return Optional.of(
        new HeldRows(
            features, others.get(0), others.subList(1, others.size()), rounded ? 2e-7 : 1e-13));
  }

  @Override
  public boolean holdsRows() {
    return weights.containsKey(Network.ROWS);
  }

  @Override
  public Optional<Map<String, Matrix>> widened(List<Integer> sources) {
    return plainInputs ? Widening.ofFeatures(weights, sources) : Optional.empty();
  }

  @Override
  public boolean isCostly() {
    return architecture.output().isPresent();
  }

  private Representations representations(boolean learned, Rows rows) {
    return new Representations(
        architecture.mixesRows() ? architecture.knowing(rows) : architecture,
        weights,
        learned,
        workers);
  }

  private Function<Rows, List<double[]>> rowByRow(Output output) {
    Pass<?> pass = output.trace().prepare(moments(output), workers);
    return rows -> pass.rows(Batch.of(rows), workers);
  }

  /** All nodes are predicted at once, and kept for as long as their graph is. */
  private Function<Rows, List<double[]>> onGraphs() {
    Map<SparseMatrix, List<Matrix>> known = Collections.synchronizedMap(new WeakHashMap<>());
    return rows ->
        Trace.atNodes(
            known.computeIfAbsent(
                rows.graph().orElseThrow(Architecture::unlinked).links(),
                links -> {
                  Output output = Output.of(architecture.knowing(rows), weights);
                  return output.trace().onGraph(moments(output), workers);
                }),
            rows);
  }

  private static List<Expr> moments(Output output) {
    return output.latents().stream()
        .flatMap(latent -> Stream.of(latent.mean(), latent.variance()))
        .toList();
  }
}
