package dev.dkm.network.predict;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Workers;
import dev.dkm.network.output.Output;
import dev.dkm.network.output.OwnOutput;
import dev.dkm.network.output.VariationalOutput;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import dev.dkm.network.trace.Widening;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A network's covariances between some rows. Its top kernel between them is that between inducing
 * points, once the rows have been added to those.
 */
final class RowCovariance {
  private final Architecture architecture;
  private final Map<String, Matrix> weights;
  private final Rows rows;
  private final Output output;

  RowCovariance(Architecture architecture, Map<String, Matrix> weights, Rows rows) {
    this.architecture = architecture.knowing(rows);
    this.weights = weights;
    this.rows = rows;
    this.output = Output.of(this.architecture, weights);
  }

  /** That of a target's latent function. */
  Matrix of(int target) {
    Expr outer = Matrices.outer(Expr.of(evaluate(output.trace(), output.factor(target))));
    if (output instanceof VariationalOutput) {
      return Weights.constant(outer.plus(Expr.of(leftOpen().orElseGet(this::independent))));
    }
    return Weights.constant(
        Expr.of(
                output instanceof OwnOutput
                    ? evaluate(onRows(), Blocks::ti)
                    : widened(top -> top)
                        .orElseThrow(
                            () ->
                                new InputException(
                                    "The model's layers cannot take more rows, so it has no"
                                        + " covariance between them; use --model sparse.")))
            .minus(outer));
  }

  /** The top kernel. None where {@link #leftOpen} has none. */
  Optional<Matrix> kernel() {
    if (!(output instanceof OwnOutput)) {
      return widened(top -> top);
    }
    Trace trace = onRows();
    Matrix cross = evaluate(trace, Blocks::ti);
    Matrix own = evaluate(trace, Blocks::t);
    return Optional.of(
        Matrix.of(rows.size(), rows.size(), (i, j) -> i == j ? own.get(i, 0) : cross.get(i, j)));
  }

  /**
   * The covariance that the inducing points leave open. None for images, or where a layer has
   * weights of its own for each inducing point.
   */
  Optional<Matrix> leftOpen() {
    return widened(Matrices::cholesky).map(root -> Weights.constant(Matrices.outer(Expr.of(root))));
  }

  /** The weights, with the rows as further inducing points. */
  Map<String, Matrix> widened() {
    return Widening.of(weights, output.trace().asInducing(rows.features()));
  }

  /** The rows' corner of a function of the widened top kernel. */
  private Optional<Matrix> widened(UnaryOperator<Expr> ofKernel) {
    if (architecture.schema().spatial()
        || architecture.graph().isPresent()
        || Widening.inputs(weights).isEmpty()) {
      return Optional.empty();
    }
    try {
      Trace trace = trace(widened());
      Matrix whole =
          trace.weights().value(trace.ready(List.of(ofKernel.apply(trace.top().ii()))).get(0));
      int from = whole.rows() - rows.size();
      return Optional.of(
          Matrix.of(rows.size(), rows.size(), (i, j) -> whole.get(from + i, from + j)));
    } catch (InputException shapesDoNotMatch) {
      return Optional.empty();
    }
  }

  /** What the inducing points leave open, where that must count as independent. */
  private Matrix independent() {
    Matrix residual = evaluate(output.trace(), top -> top.whiten().residual());
    return Matrix.of(rows.size(), rows.size(), (i, j) -> i == j ? residual.get(i, 0) : 0);
  }

  /**
   * With the rows as the only inducing inputs. The cross block lacks the variance that each row
   * beyond the data has on its own, and so is smooth.
   */
  private Trace onRows() {
    Map<String, Matrix> values = new HashMap<>(weights);
    values.put(Network.ROWS, rows.features());
    return trace(values);
  }

  private Trace trace(Map<String, Matrix> values) {
    return new Trace(architecture, new Weights(values, null), Trace.Mode.PREDICT, true);
  }

  private Matrix evaluate(Trace trace, Function<Blocks, Expr> ofTop) {
    return evaluate(trace, ofTop.apply(trace.top()));
  }

  private Matrix evaluate(Trace trace, Expr result) {
    return Matrix.of(
        rows.size(), result.columns(), trace.values(List.of(result), rows, Workers.SERIAL).get(0));
  }
}
