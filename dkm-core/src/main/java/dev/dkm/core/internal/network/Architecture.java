package dev.dkm.core.internal.network;

import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.compute.Computes;
import dev.dkm.core.internal.engine.Backend;
import dev.dkm.core.internal.engine.Workers;
import dev.dkm.core.internal.linalg.Factoriser;
import java.util.List;

/**
 * Everything about a model except its numbers.
 *
 * @param outputs the number of targets or classes
 * @param knownNoise whether each row brings a noise variance of its own
 * @param float32 the precision of the data side
 */
public record Architecture(
    Spec input,
    List<Spec> layers,
    Spec likelihood,
    Shape features,
    int outputs,
    boolean exact,
    double outputPenalty,
    boolean knownNoise,
    boolean float32) {
  /** Images in the group that shares one normalising mean. */
  public static final int IMAGE_TILE = 16;

  /** The tile depends on the batch but never on the threads, which keeps training repeatable. */
  public Backend backend(int batch, Workers workers, Factoriser factoriser) {
    int tile =
        float32 || features.size() > features.columns() ? IMAGE_TILE : batch >= 1024 ? 256 : 128;
    return new Backend(
        float32 ? Computes.float32() : Computes.float64(), tile, workers, factoriser);
  }
}
