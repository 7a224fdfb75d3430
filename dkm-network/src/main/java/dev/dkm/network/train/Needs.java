package dev.dkm.network.train;

import dev.dkm.api.InputException;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.Plan;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.Stage;
import dev.dkm.network.trace.Architecture;
import dev.dkm.network.trace.Catalogue;
import java.util.List;

/** What training a network takes, checked before any is taken. */
public final class Needs {
  /** Float64 matrices of M by M that training keeps for each layer, optimiser included. */
  private static final int MATRICES_PER_LAYER = 22;

  /** An image model has a convolution in about so many layers. */
  private static final double LAYERS_PER_CONVOLUTION = 4;

  private Needs() {}

  /** Refuses a network that cannot train on so many rows, and returns the bytes that it takes. */
  public static double check(Architecture architecture, int rows) {
    Plan plan = architecture.plan();
    Catalogue catalogue = architecture.catalogue();
    // Before the layers, whose own limits say less about the remedy.
    double bytes = memory(architecture, rows);
    catalogue.create(InputLayer.class, plan.input());
    plan.layers().forEach(layer -> catalogue.create(Layer.class, layer));
    for (Stage stage : plan.stages()) {
      if (catalogue.create(Optimiser.class, stage.optimiser()).needsFixedObjective()
          && stage.batch() < rows) {
        throw new InputException(
            "The optimiser %s needs all rows in every step; add --batch %d, or use adam.",
            stage.optimiser().id(), rows);
      }
    }
    return bytes;
  }

  private static double memory(Architecture architecture, int rows) {
    Plan plan = architecture.plan();
    boolean spatial = architecture.schema().spatial();
    // Training an image model keeps about this much for each convolution, most being narrower than
    // the widest.
    double layers =
        spatial
            ? 2.5 * Math.max(1, count(plan.layers()) / LAYERS_PER_CONVOLUTION)
            : plan.layers().size() / 2.0 + 0.5;
    double each = Double.BYTES * MATRICES_PER_LAYER * layers;
    double bytes = each * plan.inducingCount() * plan.inducingCount();
    double heap = Runtime.getRuntime().maxMemory();
    if (bytes > heap) {
      int fits = (int) Math.sqrt(0.8 * heap / each);
      throw new InputException(
          "%s needs about %.1f GB and Java has %.1f GB; use %s.",
          plan.exact()
              ? "An exact model on " + rows + " rows"
              : "A model with " + plan.inducingCount() + " inducing points",
          bytes / 1e9,
          heap / 1e9,
          plan.exact()
              ? "--model sparse, or --limit " + fits
              : spatial ? "a smaller --scale" : "--inducing " + fits + " or fewer");
    }
    return bytes;
  }

  /** The layers in a list, nested ones included. */
  private static long count(List<?> layers) {
    return layers.stream()
        .mapToLong(
            layer ->
                layer instanceof Spec spec
                    ? 1
                        + spec.settings().values().stream()
                            .mapToLong(value -> value instanceof List<?> nested ? count(nested) : 0)
                            .sum()
                    : 0)
        .sum();
  }
}
