package dev.dkm.core.internal.network;

import dev.dkm.api.InputException;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.format.ArchitectureEntry;
import dev.dkm.core.internal.format.ShapeEntry;
import dev.dkm.core.internal.plugin.Registry;
import dev.dkm.core.internal.preprocess.InputColumn;
import dev.dkm.engine.Backend;
import dev.dkm.engine.Precision;
import dev.dkm.engine.Workers;
import dev.dkm.engine.linalg.Factoriser;
import java.util.List;
import java.util.Map;

/**
 * Everything about a model except its numbers.
 *
 * @param outputs the number of targets or classes
 * @param images whether the examples are images, which are augmented and come in small tiles
 * @param precision that of the data side
 * @param sideColumns the names of those that rows carry
 * @param options the values that the extensions' factories read
 * @param columns those of a table that make up the features, if they are known
 * @param unit what a single target is divided by; otherwise 1
 */
public record Architecture(
    Spec input,
    List<Spec> layers,
    Spec likelihood,
    Shape features,
    int outputs,
    boolean exact,
    double outputPenalty,
    boolean images,
    Precision precision,
    List<String> sideColumns,
    Map<String, Object> options,
    List<InputColumn> columns,
    double unit) {

  /**
   * The input layer whose inducing points are the training rows, and whose output is solved for.
   */
  public static final String FULL_RANK = "full-rank-input";

  /** The likelihood with a latent function for its noise. */
  public static final String VARYING_NOISE = "varying-gaussian";

  /** Each row of a tile has an entry for every training row. */
  private static final int FULL_RANK_TILE = 40;

  /** Images in the group that shares one normalising mean. */
  public static final int IMAGE_TILE = 16;

  public static Architecture of(ArchitectureEntry entry) {
    Precision precision =
        switch (entry.precision()) {
          case "float32" -> Precision.FLOAT32;
          case "float64" -> Precision.FLOAT64;
          default ->
              throw new InputException(
                  "It computes in %s, which this dkm does not know; upgrade dkm.",
                  entry.precision());
        };
    return new Architecture(
        entry.input(),
        entry.layers(),
        entry.likelihood(),
        entry.features().toShape(),
        entry.outputs(),
        entry.exact(),
        entry.outputPenalty(),
        entry.images(),
        precision,
        entry.sideColumns(),
        entry.options(),
        entry.columns().stream().map(InputColumn::of).toList(),
        entry.unit() > 0 ? entry.unit() : 1);
  }

  public ArchitectureEntry toEntry() {
    return new ArchitectureEntry(
        input,
        layers,
        likelihood,
        ShapeEntry.of(features),
        outputs,
        exact,
        outputPenalty,
        images,
        precision == Precision.FLOAT32 ? "float32" : "float64",
        sideColumns,
        options,
        columns.stream().map(InputColumn::toEntry).toList(),
        unit);
  }

  public Architecture withColumns(List<InputColumn> others) {
    return new Architecture(
        input,
        layers,
        likelihood,
        features,
        outputs,
        exact,
        outputPenalty,
        images,
        precision,
        sideColumns,
        options,
        others,
        unit);
  }

  /** The same layers, on columns that make another number of features. */
  public Architecture withFeatures(List<InputColumn> others) {
    return new Architecture(
        input,
        layers,
        likelihood,
        Shape.row(others.stream().mapToInt(InputColumn::width).sum()),
        outputs,
        exact,
        outputPenalty,
        images,
        precision,
        sideColumns,
        options,
        others,
        unit);
  }

  public boolean isFullRank() {
    return input.id().equals(FULL_RANK);
  }

  /** One of its extensions, made with its options. */
  public <T> T create(Registry registry, Class<T> kind, Spec spec) {
    return registry.with(options).create(kind, spec);
  }

  /** The tile depends on the batch but never on the threads, which keeps training repeatable. */
  public Backend backend(int batch, Workers workers, Factoriser factoriser) {
    int tile =
        images || features.size() > features.columns() ? IMAGE_TILE : batch >= 1024 ? 256 : 128;
    return new Backend(
        precision, isFullRank() && batch == 1 ? FULL_RANK_TILE : tile, workers, factoriser);
  }
}
