package dev.dkm.core.internal.train;

import com.google.common.primitives.Ints;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.model.Learned;
import dev.dkm.core.internal.model.MemberCovariance;
import dev.dkm.core.internal.model.Pivots;
import dev.dkm.core.internal.model.Validation;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Leaf;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.output.VariationalOutput;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Adds rows to one inducing-point member under Gaussian noise, with its layers held. Rows far from
 * its inducing points become new ones.
 */
record InducingUpdate(
    Registry registry, Architecture architecture, Map<String, Matrix> weights, Workers workers) {
  private static final int CANDIDATES = 256;
  private static final int MOST_NEW = 64;

  /**
   * A row is far if the inducing points leave this much open there, as a share of the target's
   * variance, and more than the noise.
   */
  private static final double FAR = 0.01;

  Map<String, Matrix> with(Examples rows) {
    Map<String, Matrix> wider = widened(rows);
    // These belong to the rows of training.
    wider
        .keySet()
        .removeIf(name -> name.matches("output/(mean|root)\\d+") || name.equals(Learned.OBJECTIVE));
    Weights values = new Weights(wider, null);
    VariationalOutput output =
        (VariationalOutput)
            Output.trace(registry, architecture, values, Network.Mode.PREDICT, true);
    for (int target = 0; target < output.count(); target++) {
      List<Matrix> best =
          values.evaluate(
              output.network().ready(output.conditioned(target)),
              Batch.of(rows),
              architecture.backend(1, workers, Factoriser.plain()));
      wider.put("output/bestMean" + target, best.get(0));
      wider.put("output/bestRoot" + target, best.get(1));
    }
    return wider;
  }

  private Map<String, Matrix> widened(Examples rows) {
    Matrix x =
        Weights.matrix(
            Leaf.Data.FEATURES.expr(architecture.features()),
            Batch.of(
                rows,
                Ints.toArray(
                    Validation.thin(
                        IntStream.range(0, rows.size()).boxed().toList(), CANDIDATES))));
    MemberCovariance covariance = new MemberCovariance(registry, architecture, weights);
    double noise =
        Output.trace(registry, architecture, new Weights(weights, null), Network.Mode.PREDICT, true)
            .trained(0)
            .given(0)
            .variance();
    List<Integer> far = new ArrayList<>();
    covariance
        .leftOpen(x)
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
        covariance.widened(Matrix.of(far.size(), x.columns(), (i, j) -> x.get(far.get(i), j)));
    wider.replaceAll(
        (name, old) -> {
          int m = old.rows();
          boolean root = name.startsWith("output/bestRoot");
          return !name.startsWith("output/best")
              ? old
              : Matrix.of(
                  m + far.size(),
                  root ? m + far.size() : 1,
                  (i, j) -> i < m && j < old.columns() ? old.get(i, j) : root && i == j ? 1 : 0);
        });
    return wider;
  }
}
