package dev.dkm.network.predict;

import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Workers;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Trace;
import dev.dkm.network.trace.Weights;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a network's layers make of some rows. */
final class Representations {
  /**
   * The training rows whose span stands in for that of all of them, under a learner's own output.
   */
  private static final int LANDMARKS = 128;

  private final Trace trace;
  private final Workers workers;

  Representations(
      Architecture architecture, Map<String, Matrix> weights, boolean learned, Workers workers) {
    Weights values = new Weights(weights, null);
    if (architecture.output().isPresent()) {
      values
          .values()
          .computeIfPresent(
              Network.ROWS,
              (name, rows) ->
                  Matrix.of(Math.min(LANDMARKS, rows.rows()), rows.columns(), rows::get));
    }
    this.trace = new Trace(architecture, values, Trace.Mode.PREDICT, learned);
    this.workers = workers;
  }

  List<Matrix> grams(Rows rows) {
    return trace.exposed().stream().map(blocks -> gram(blocks, rows)).toList();
  }

  Matrix top(Rows rows) {
    return gram(trace.top(), rows);
  }

  Matrix embed(Rows rows, int layer) {
    return evaluate(trace.exposed().isEmpty() ? trace.top() : trace.exposed().get(layer), rows)
        .get(0);
  }

  /** {@code ti inverse(ii) ti'} with t on the diagonal. */
  private Matrix gram(Blocks blocks, Rows rows) {
    List<Matrix> parts = evaluate(blocks, rows);
    Matrix outer = Weights.constant(Matrices.outer(Expr.of(parts.get(0))));
    return Matrix.of(
        outer.rows(), outer.rows(), (i, j) -> i == j ? parts.get(1).get(i, 0) : outer.get(i, j));
  }

  /** The whitened features and t; images are pooled first. */
  private List<Matrix> evaluate(Blocks blocks, Rows rows) {
    List<Expr> results = List.of(blocks.pooled().whiten().z(), blocks.pooled().t());
    List<double[]> values = trace.values(results, rows, workers);
    return IntStream.range(0, 2)
        .mapToObj(i -> Matrix.of(rows.size(), results.get(i).columns(), values.get(i)))
        .toList();
  }
}
