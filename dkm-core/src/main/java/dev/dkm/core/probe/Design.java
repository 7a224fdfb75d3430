package dev.dkm.core.probe;

import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.internal.network.Architecture;
import dev.dkm.engine.Precision;
import java.util.List;
import java.util.Map;

/**
 * The model in a {@link Rig}.
 *
 * @param sideColumns the names of those that the rows carry; each is 0 and 1 in turn
 */
public record Design(
    Spec input,
    List<Spec> layers,
    Spec likelihood,
    Shape features,
    int outputs,
    boolean exact,
    double outputPenalty,
    List<String> sideColumns,
    boolean float32) {
  /** An inducing-point model in float64, without side columns. */
  public static Design of(
      Spec input, List<Spec> layers, String likelihood, Shape features, int outputs) {
    return new Design(
        input, layers, Spec.of(likelihood), features, outputs, false, 1, List.of(), false);
  }

  Architecture architecture() {
    return new Architecture(
        input,
        layers,
        likelihood,
        features,
        outputs,
        exact,
        outputPenalty,
        features.size() > features.columns(),
        float32 ? Precision.FLOAT32 : Precision.FLOAT64,
        sideColumns,
        Map.of(),
        List.of(),
        1);
  }
}
