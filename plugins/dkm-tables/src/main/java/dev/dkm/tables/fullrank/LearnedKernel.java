package dev.dkm.tables.fullrank;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.learner.KernelMatrix;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.OutputContext;
import dev.dkm.api.spi.learner.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A full-rank model's learned kernel, between any rows. */
record LearnedKernel(Network network, Map<String, Matrix> learned) {
  /** Data values of the model with some rows as its inducing inputs, at each of some others. */
  List<double[]> evaluate(Rows inducing, Function<OutputContext, List<Expr>> results, Rows rows) {
    Map<String, Matrix> weights = new HashMap<>(learned);
    weights.put(Network.ROWS, inducing.features());
    return network.compile(weights, results).apply(rows);
  }

  /** One that does not depend on the kernel. */
  double[] column(Rows rows, Function<OutputContext, Expr> value) {
    return evaluate(rows.slice(0, 2), output -> List.of(value.apply(output)), rows).get(0);
  }

  KernelMatrix matrix(Rows rows) {
    return network.kernel(learned, rows);
  }

  /** The rows' classes, one-hot. */
  static Matrix indicators(Rows rows, int classes) {
    return Matrix.of(rows.size(), classes, (i, j) -> rows.target(i, 0) == j ? 1 : 0);
  }
}
