package dev.dkm.network.trace;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Stacks;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Predictor;
import dev.dkm.engine.graph.Graphs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives a table model more inducing points or features, at which nothing has been learned. It then
 * predicts as before.
 */
public final class Widening {
  private static final String INDUCING = "input/inducing";

  /** That of {@link Stacks#scaledInput}. */
  public static final String SCALE = "input/scale";

  private Widening() {}

  /** The name of the weight that holds the inducing inputs, if it is one of the usual two. */
  public static Optional<String> inputs(Map<String, Matrix> weights) {
    return Stream.of(Network.ROWS, INDUCING).filter(weights::containsKey).findFirst();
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

  /** As {@link Predictor#widened}. A new feature is 0 at the inducing points. */
  public static Optional<Map<String, Matrix>> ofFeatures(
      Map<String, Matrix> weights, List<Integer> sources) {
    Matrix z = weights.get(INDUCING);
    Matrix scale = weights.get(SCALE);
    if (z == null || scale == null) {
      return Optional.of(weights).filter(same -> z != null && z.columns() == sources.size());
    }
    // Inner products are divided by the number of features.
    double shift = Math.log((double) sources.size() / z.columns()) / 2;
    Map<String, Matrix> wider = new HashMap<>(weights);
    wider.put(
        SCALE,
        Matrix.of(
            1,
            sources.size(),
            (i, j) -> shift + scale.get(0, Math.max(sources.get(j), ~sources.get(j)))));
    wider.put(
        INDUCING,
        Matrix.of(
            z.rows(), sources.size(), (i, j) -> sources.get(j) < 0 ? 0 : z.get(i, sources.get(j))));
    return Optional.of(wider);
  }
}
