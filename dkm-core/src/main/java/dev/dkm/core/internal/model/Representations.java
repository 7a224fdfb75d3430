package dev.dkm.core.internal.model;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Expr;
import dev.dkm.api.math.Matrices;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.core.internal.network.Batch;
import dev.dkm.core.internal.network.Network;
import dev.dkm.core.internal.network.Weights;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.Examples;
import dev.dkm.core.internal.solve.Regions;
import dev.dkm.engine.Program;
import dev.dkm.engine.linalg.Factoriser;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a model's Gram layers make of some rows. */
record Representations(TrainedModel model, Registry registry) {
  /** The training rows whose span stands in for a full-rank model's. */
  private static final int LANDMARKS = 128;

  /** {@code ti inverse(ii) ti'} with t on the diagonal, for each layer. */
  List<Matrix> grams(Examples examples, int member, boolean learned) {
    Network network = network(member, learned);
    return network.exposed().stream()
        .map(
            blocks -> {
              List<Matrix> parts = evaluate(network, blocks, examples);
              Matrix outer = Dense.value(Matrices.outer(Expr.of(parts.get(0))));
              return Matrix.of(
                  outer.rows(),
                  outer.rows(),
                  (i, j) -> i == j ? parts.get(1).get(i, 0) : outer.get(i, j));
            })
        .toList();
  }

  /** From the first member. One without Gram layers has its top kernel as layer 1. */
  Matrix embed(Examples examples, Optional<Integer> layer) {
    Network network = network(0, true);
    List<Blocks> layers = network.exposed().isEmpty() ? List.of(network.top()) : network.exposed();
    if (layer.orElse(1) > layers.size()) {
      throw new InputException(
          "The model has no layer %d; give --layer from 1 to %d.",
          layer.orElseThrow(), layers.size());
    }
    return evaluate(network, layers.get(layer.orElse(layers.size()) - 1), examples).get(0);
  }

  private Network network(int member, boolean learned) {
    Weights values = new Weights(Regions.first(model.parameters(member)), null);
    Architecture architecture = model.description().owners().get(member).architecture();
    if (architecture.isFullRank()) {
      values
          .values()
          .computeIfPresent(
              "input/rows",
              (name, rows) ->
                  Matrix.of(Math.min(LANDMARKS, rows.rows()), rows.columns(), rows::get));
    }
    return new Network(registry, architecture, values, Network.Mode.PREDICT, learned);
  }

  /** The whitened features and t; images are pooled first. */
  private List<Matrix> evaluate(Network network, Blocks blocks, Examples examples) {
    List<Expr> results = List.of(blocks.pooled().whiten().z(), blocks.pooled().t());
    List<double[]> rows =
        Program.prepare(
                network.ready(results),
                network.architecture().backend(1, model.workers(), Factoriser.plain()),
                network.weights()::write)
            .rows(Batch.of(examples), model.workers());
    return IntStream.range(0, 2)
        .mapToObj(
            i ->
                Weights.matrix(
                    Shape.shared(examples.size(), results.get(i).columns()), rows.get(i), 0))
        .toList();
  }
}
