package dev.dkm.tables.fullrank;

import com.google.common.collect.Maps;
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
import java.util.stream.Stream;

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
    return new LearnedKernel(
            network, Maps.filterKeys(learned, name -> !name.equals(Network.FLOAT32)))
        .evaluate(rows.slice(0, 2), output -> List.of(value.apply(output)), rows)
        .get(0);
  }

  /** The same, in float32. */
  LearnedKernel rounded() {
    Map<String, Matrix> weights = new HashMap<>(learned);
    weights.put(Network.FLOAT32, Matrix.filled(1, 1, 1));
    return new LearnedKernel(network, weights);
  }

  /**
   * The most that float32 changes an entry between a few rows. That of a row with itself changes
   * most.
   */
  double roundingError(Rows rows) {
    List<double[]> both =
        Stream.of(this, rounded())
            .map(own -> own.evaluate(rows, output -> List.of(output.top().ti()), rows).get(0))
            .toList();
    return IntStream.range(0, both.get(0).length)
        .mapToDouble(i -> Math.abs(both.get(0)[i] - both.get(1)[i]))
        .max()
        .orElse(0);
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
