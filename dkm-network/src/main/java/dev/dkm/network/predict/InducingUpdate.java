package dev.dkm.network.predict;

import com.google.common.primitives.Ints;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Picks;
import dev.dkm.api.math.Pivots;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import dev.dkm.network.output.Output;
import dev.dkm.network.output.VariationalOutput;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Batch;
import dev.dkm.network.train.Training;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds rows to one inducing-point member under Gaussian noise, with its layers held. Rows far from
 * its inducing points become new ones.
 */
public record InducingUpdate(
    Architecture architecture, Map<String, Matrix> weights, Workers workers) {
  private static final int CANDIDATES = 256;
  private static final int MOST_NEW = 64;

  /**
   * A row is far if the inducing points leave this much open there, as a share of the target's
   * variance, and more than the noise.
   */
  private static final double FAR = 0.01;

  public Map<String, Matrix> with(Rows rows) {
    Map<String, Matrix> wider = widened(rows.select(Picks.thin(rows.size(), CANDIDATES)));
    // These belong to the rows of training.
    wider
        .keySet()
        .removeIf(
            name -> name.matches("output/(mean|root)\\d+") || name.equals(Training.OBJECTIVE));
    VariationalOutput output = (VariationalOutput) Output.of(architecture, wider);
    for (int target = 0; target < output.count(); target++) {
      List<Matrix> best =
          output
              .trace()
              .weights()
              .evaluate(
                  output.trace().ready(output.conditioned(target)),
                  Batch.of(rows),
                  architecture.backend(1, workers, Factoriser.plain()));
      wider.put(Network.OUTPUT + VariationalOutput.BEST_MEAN + target, best.get(0));
      wider.put(Network.OUTPUT + VariationalOutput.BEST_ROOT + target, best.get(1));
    }
    return wider;
  }

  private Map<String, Matrix> widened(Rows rows) {
    double noise = Output.of(architecture, weights).trained(0).given(0).variance();
    List<Integer> far = new ArrayList<>();
    new RowCovariance(architecture, weights, rows)
        .leftOpen()
        .map(Pivots::new)
        .ifPresent(
            open -> {
              for (int next = open.largest();
                  far.size() < MOST_NEW && open.variance(next) > Math.max(FAR, noise);
                  next = open.largest()) {
                open.condition(next);
                far.add(next);
              }
            });
    if (far.isEmpty()) {
      return new HashMap<>(weights);
    }
    Map<String, Matrix> wider =
        new RowCovariance(architecture, weights, rows.select(Ints.toArray(far))).widened();
    wider.replaceAll(
        (name, old) -> {
          int m = old.rows();
          boolean root = name.startsWith(Network.OUTPUT + VariationalOutput.BEST_ROOT);
          return !root && !name.startsWith(Network.OUTPUT + VariationalOutput.BEST_MEAN)
              ? old
              : Matrix.of(
                  m + far.size(),
                  root ? m + far.size() : 1,
                  (i, j) -> i < m && j < old.columns() ? old.get(i, j) : root && i == j ? 1 : 0);
        });
    return wider;
  }
}
