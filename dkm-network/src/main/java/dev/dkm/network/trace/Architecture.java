package dev.dkm.network.trace;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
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

/**
 * Everything about a network except its numbers.
 *
 * @param precision that of the data side
 * @param output a learner's own, in place of the library's
 */
public record Architecture(
    Catalogue catalogue,
    Schema schema,
    Plan plan,
    Spec likelihood,
    Precision precision,
    Optional<OutputLayer> output) {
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
        Optional.empty());
  }

  public Architecture with(OutputLayer own) {
    return new Architecture(catalogue, schema, plan, likelihood, precision, Optional.of(own));
  }

  /** In float32, if some weights ask for it. */
  public Architecture predicting(Map<String, Matrix> weights) {
    return weights.containsKey(Network.FLOAT32)
        ? new Architecture(catalogue, schema, plan, likelihood, Precision.FLOAT32, output)
        : this;
  }

  /** Knowing the raw values of some rows, which can then be inducing inputs. */
  public Architecture knowing(Rows rows) {
    return new Architecture(
        catalogue, schema.withColumns(rows.columns()), plan, likelihood, precision, output);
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
