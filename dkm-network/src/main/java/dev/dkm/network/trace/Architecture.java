package dev.dkm.network.trace;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.learner.Graph;
import dev.dkm.api.spi.learner.Network;
import dev.dkm.api.spi.learner.OutputLayer;
import dev.dkm.api.spi.learner.Rows;
import dev.dkm.api.spi.learner.Schema;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Precision;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Everything about a network except its numbers.
 *
 * @param precision that of the data side
 * @param output a learner's own, in place of the library's
 * @param graph what its layers mix rows over
 */
public record Architecture(
    Catalogue catalogue,
    Schema schema,
    Plan plan,
    Spec likelihood,
    Precision precision,
    Optional<OutputLayer> output,
    Optional<Graph> graph) {
  /** The side column that is 0 for the nodes whose targets training must not see. */
  public static final String LABELLED = "(labelled)";

  /** Images in the group that shares one normalising mean. */
  public static final int IMAGE_TILE = 16;

  /** Under a learner's own output, each row of a tile has an entry for every training row. */
  private static final int WIDE_ROWS_TILE = 40;

  /** Under the library's output layer, in the usual precision for such data. */
  public static Architecture of(Catalogue catalogue, Schema schema, Plan plan, Spec likelihood) {
    return new Architecture(
        catalogue,
        schema,
        plan,
        likelihood,
        schema.spatial() ? Precision.FLOAT32 : Precision.FLOAT64,
        Optional.empty(),
        Optional.empty());
  }

  public Architecture with(OutputLayer own) {
    return new Architecture(
        catalogue, schema, plan, likelihood, precision, Optional.of(own), graph);
  }

  /** In float32, if some weights ask for it. */
  public Architecture predicting(Map<String, Matrix> weights) {
    return weights.containsKey(Network.FLOAT32)
        ? new Architecture(catalogue, schema, plan, likelihood, Precision.FLOAT32, output, graph)
        : this;
  }

  /**
   * Knowing the raw values of some rows, which can then be inducing inputs, and their graph if it
   * needs that.
   */
  public Architecture knowing(Rows rows) {
    Optional<Graph> own =
        mixesRows()
            ? Optional.of(rows.graph().orElseThrow(Architecture::unlinked))
            : Optional.empty();
    return new Architecture(
        catalogue,
        schema.withColumns(own.map(Graph::nodes).orElse(rows).columns()),
        plan,
        likelihood,
        precision,
        output,
        own);
  }

  /** For training on the whole graph of some rows, in float32. */
  public Architecture training(Rows rows) {
    Architecture known = knowing(rows);
    return new Architecture(
        catalogue,
        new Schema(
            schema.features(),
            known.schema.columns(),
            false,
            schema.task(),
            schema.outputs(),
            schema.targets(),
            schema.scalings(),
            Stream.concat(schema.sides().stream(), Stream.of(LABELLED)).toList()),
        plan,
        likelihood,
        Precision.FLOAT32,
        output,
        known.graph);
  }

  /** Whether any layer does. */
  public boolean mixesRows() {
    return catalogue.create(InputLayer.class, plan.input()).mixesRows()
        || plan.layers().stream()
            .anyMatch(layer -> catalogue.create(Layer.class, layer).mixesRows());
  }

  /** The error for rows without a graph. */
  public static InputException unlinked() {
    return new InputException(
        "The model has a layer that mixes linked rows, and these have no links; give --edges.");
  }

  /** The tile depends on the batch but never on the threads, which keeps training repeatable. */
  public Backend backend(int batch, Workers workers, Factoriser factoriser) {
    int tile =
        schema.spatial() || schema.features().size() > schema.features().columns()
            ? IMAGE_TILE
            : batch >= 1024 ? 256 : 128;
    return new Backend(
        precision, output.isPresent() && batch == 1 ? WIDE_ROWS_TILE : tile, workers, factoriser);
  }
}
