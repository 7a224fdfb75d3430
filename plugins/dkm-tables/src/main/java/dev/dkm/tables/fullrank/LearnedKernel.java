package dev.dkm.tables.fullrank;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.SideColumn;
import dev.dkm.api.spi.learner.KernelMatrix;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.OutputContext;
import dev.dkm.api.spi.learner.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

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
    return network.kernel(learned, rows, (i, j) -> 0);
  }

  /** With the effect that the rows of a group share. */
  KernelMatrix withGroups(Rows rows, int side) {
    double[] ids =
        IntStream.range(0, rows.size()).mapToDouble(row -> rows.side(row, side)).toArray();
    double variance =
        column(rows, output -> BatchEvidence.groupVariance(output).broadcastTo(Shape.row(1)))[0];
    return network.kernel(
        learned, rows, (i, j) -> ids[i] == ids[j] && ids[i] != SideColumn.NO_GROUP ? variance : 0);
  }

  /** The rows' classes, one-hot. */
  static Matrix indicators(Rows rows, int classes) {
    return Matrix.of(rows.size(), classes, (i, j) -> rows.target(i, 0) == j ? 1 : 0);
  }
}
