package dev.dkm.core.internal.model;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Leaf;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.preprocess.Encoder;
import dev.dkm.core.internal.preprocess.Examples;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Arithmetic on whole matrices in plain Java, through the engine. */
final class Dense {
  private Dense() {}

  static Matrix value(Expr formula) {
    return new Weights(Map.of(), null).value(formula);
  }

  /** The rows and columns from one on. */
  static Matrix corner(Matrix a, int from) {
    return Matrix.of(a.rows() - from, a.rows() - from, (i, j) -> a.get(from + i, from + j));
  }

  /** The covariance with the same correlations and other standard deviations. */
  static Matrix rescaled(Matrix covariance, IntToDoubleFunction sd) {
    double[] wanted = IntStream.range(0, covariance.rows()).mapToDouble(sd).toArray();
    double[] factors =
        IntStream.range(0, wanted.length)
            .mapToDouble(
                i -> covariance.get(i, i) > 0 ? wanted[i] / Math.sqrt(covariance.get(i, i)) : 0)
            .toArray();
    return Matrix.of(
        wanted.length,
        wanted.length,
        (i, j) ->
            i == j
                ? wanted[i] * wanted[i]
                : covariance.get(Math.max(i, j), Math.min(i, j)) * (factors[i] * factors[j]));
  }

  /** The features of some examples, a row each. */
  static Matrix features(Encoder encoder, Examples examples, int[] rows) {
    return Weights.matrix(Leaf.Data.FEATURES.expr(encoder.features()), Batch.of(examples, rows));
  }

  static double squaredDistance(Matrix x, int a, int b) {
    double sum = 0;
    for (int j = 0; j < x.columns(); j++) {
      sum += (x.get(a, j) - x.get(b, j)) * (x.get(a, j) - x.get(b, j));
    }
    return sum;
  }
}
