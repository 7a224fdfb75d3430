package dev.dkm.core.internal.network;

import dev.dkm.api.math.Matrix;
import dev.dkm.engine.graph.Graphs;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives a table model more inducing points, at which nothing has been learned. It then predicts as
 * before.
 */
public final class Widening {
  private Widening() {}

  /** The name of the weight that holds the inducing inputs, if it is one of the usual two. */
  public static Optional<String> inputs(Map<String, Matrix> weights) {
    return Stream.of("input/rows", "input/inducing").filter(weights::containsKey).findFirst();
  }

  /** The layers' weights; the output's are left as they are. */
  public static Map<String, Matrix> of(Map<String, Matrix> weights, Matrix more) {
    String key = inputs(weights).orElseThrow();
    Matrix rows = Graphs.at(weights, key);
    int n = rows.rows();
    int all = n + more.rows();
    Map<String, Matrix> wider = new HashMap<>(weights);
    wider.put(
        key, Matrix.of(all, rows.columns(), (i, j) -> i < n ? rows.get(i, j) : more.get(i - n, j)));
    // Undoes the change in the scale of Parameters.root.
    double rescale = Math.sqrt((double) all / n);
    wider.replaceAll(
        (name, raw) ->
            name.matches(".*\\.(exact-)?gram/root")
                ? Matrix.of(
                    all,
                    all,
                    (i, j) -> i >= n || j > i ? 0 : raw.get(i, j) * (i == j ? 1 : rescale))
                : raw);
    return wider;
  }
}
