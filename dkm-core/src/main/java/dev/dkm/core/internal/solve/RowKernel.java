package dev.dkm.core.internal.solve;

import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrix;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Leaf;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.output.Output;
import dev.dkm.core.internal.output.SolvedOutput;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.engine.Feed;
import dev.dkm.engine.Program;
import dev.dkm.engine.SymmetricBlocks;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A full-rank model's learned kernel, between any rows. */
record RowKernel(Registry registry, Architecture architecture, Map<String, Matrix> learned) {
  /** The name under which a model keeps its training rows. */
  static final String ROWS = "input/rows";

  /** Any batch but one row, which has a tile of its own. */
  private static final int BATCH = 2;

  /** The features of some examples. */
  Matrix features(Feed rows) {
    return Weights.matrix(Leaf.Data.FEATURES.expr(architecture.features()), rows);
  }

  /** Data values of the model with some inducing inputs, at each example. */
  List<double[]> evaluate(
      Matrix inducing, Function<SolvedOutput, List<Expr>> results, Feed feed, Workers workers) {
    Weights weights = new Weights(learned, null);
    weights.values().put(ROWS, inducing);
    SolvedOutput output =
        (SolvedOutput) Output.trace(registry, architecture, weights, Network.Mode.PREDICT, true);
    return Program.prepare(
            output.network().ready(results.apply(output)),
            architecture.backend(BATCH, workers, Factoriser.plain()),
            weights::write)
        .rows(feed, workers);
  }

  /** The kernel between all pairs of some examples. */
  SymmetricBlocks matrix(Feed rows, Workers workers) {
    return new SymmetricBlocks(
        rows.size(),
        (from, to) -> {
          List<double[]> blocks =
              evaluate(
                  features(range(rows, from, to)),
                  output -> List.of(output.network().top().ti(), output.network().top().t()),
                  range(rows, from, rows.size()),
                  Workers.SERIAL);
          double[] strip = blocks.get(0);
          for (int i = 0; i < to - from; i++) {
            strip[i * (to - from + 1)] = blocks.get(1)[i];
          }
          return strip;
        },
        workers);
  }

  /** Those of the examples in a range that there are. */
  static Feed range(Feed rows, int from, int to) {
    return rows.select(IntStream.range(from, Math.min(to, rows.size())).toArray());
  }
}
