package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.network.Widening;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.output.VariationalOutput;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.solve.Regions;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Pass;
import dev.dkm.engine.Program;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One member's latent covariance between rows. Its top kernel between them is that between inducing
 * points, once the rows have been added to those.
 */
public final class MemberCovariance {
  private final Registry registry;
  private final Architecture architecture;
  private final Map<String, Matrix> weights;
  private final Output output;
  private final Map<Integer, Pass<?>> factors = new HashMap<>();

  public MemberCovariance(
      Registry registry, Architecture architecture, Map<String, Matrix> values) {
    this.registry = registry;
    this.architecture = architecture;
    this.weights = Regions.first(values);
    this.output =
        Output.trace(
            registry, architecture, new Weights(weights, null), Network.Mode.PREDICT, true);
  }

  /** Given the rows' features. */
  public Matrix of(Matrix rows, int target) {
    Pass<?> pass =
        factors.computeIfAbsent(
            target,
            key ->
                prepare(
                    output.network(),
                    output instanceof VariationalOutput
                        ? List.of(output.factor(target), output.network().top().whiten().residual())
                        : List.of(output.factor(target))));
    List<double[]> values = pass.rows(feed(rows), Workers.SERIAL);
    Expr f =
        Expr.of(
            Weights.matrix(
                Shape.shared(rows.rows(), pass.results().get(0).columns()), values.get(0), 0));
    if (output instanceof VariationalOutput) {
      // Where the layers cannot be widened, what the inducing points leave open counts as
      // independent.
      return Dense.value(
          Matrices.outer(f)
              .plus(
                  Expr.of(
                      leftOpen(rows)
                          .orElseGet(
                              () ->
                                  Matrix.of(
                                      rows.rows(),
                                      rows.rows(),
                                      (i, j) -> i == j ? values.get(1)[i] : 0)))));
    }
    return Dense.value(
        Expr.of(
                architecture.isFullRank()
                    ? fullRank(rows)
                    : Dense.corner(
                        widened(rows, top -> top), output.network().top().inducingCount()))
            .minus(Matrices.outer(f)));
  }

  /**
   * The covariance that the inducing points leave open. None for images, or where a layer has
   * weights of its own for each inducing point.
   */
  public Optional<Matrix> leftOpen(Matrix rows) {
    if (architecture.images() || Widening.inputs(weights).isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          Dense.value(
              Matrices.outer(
                  Expr.of(
                      Dense.corner(
                          widened(rows, Matrices::cholesky),
                          output.network().top().inducingCount())))));
    } catch (InputException shapesDoNotMatch) {
      return Optional.empty();
    }
  }

  /** The member's weights, with these rows as further inducing points. */
  public Map<String, Matrix> widened(Matrix rows) {
    return Widening.of(weights, output.network().asInducing(rows));
  }

  private Matrix widened(Matrix rows, UnaryOperator<Expr> ofKernel) {
    Network network = network(widened(rows));
    return network
        .weights()
        .value(network.ready(List.of(ofKernel.apply(network.top().ii()))).get(0));
  }

  /**
   * The cross block, which lacks the variance that each row beyond the data has on its own, and so
   * is smooth.
   */
  private Matrix fullRank(Matrix rows) {
    Map<String, Matrix> values = new HashMap<>(weights);
    values.put(Widening.inputs(weights).orElseThrow(), rows);
    Network network = network(values);
    return Weights.matrix(
        Shape.shared(rows.rows(), rows.rows()),
        prepare(network, List.of(network.top().ti())).rows(feed(rows), Workers.SERIAL).get(0),
        0);
  }

  private Network network(Map<String, Matrix> values) {
    return new Network(
        registry, architecture, new Weights(values, null), Network.Mode.PREDICT, true);
  }

  private Pass<?> prepare(Network network, List<Expr> results) {
    return Program.prepare(
        network.ready(results),
        architecture.backend(2, Workers.SERIAL, Factoriser.plain()),
        network.weights()::write);
  }

  static Feed feed(Matrix rows) {
    return Batch.of(Examples.of(rows, Matrix.filled(rows.rows(), 0, 0)));
  }
}
