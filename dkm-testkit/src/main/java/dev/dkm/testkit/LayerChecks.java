package dev.dkm.testkit;

import dev.dkm.api.InputException;
import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.InputLayer;
import dev.dkm.api.spi.Layer;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The contract of a {@link Layer} or an {@link InputLayer}. It is tried on small images or, if it
 * refuses them, on table rows.
 */
record LayerChecks(Workbench bench, Spec layer, boolean first) {
  private static final int EXAMPLES = 5;
  private static final Spec KERNEL = Spec.of("kernel").with("nugget", 0.1);

  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put("shapes", this::shapes);
    checks.put(
        "a Gram matrix",
        () -> {
          List<Rig.Probe> probes = rig().probes();
          return Definiteness.problem(probes.get(probes.size() - 1), i -> "inducing " + i);
        });
    checks.put("gradients", () -> rig().loss(10).gradientFault(10));
    checks.put("independence of the batch", this::independence);
    if (!first) {
      checks.put(
          "saving and loading",
          () ->
              Check.survivesSaving(
                  bench,
                  Options.DEFAULTS
                      .with(Option.STACK, stack())
                      .with(Option.LIKELIHOOD, Spec.of("student-t")),
                  Rig.random(1, 8, 4).toArray()));
    }
    return checks;
  }

  private List<Spec> stack() {
    return first
        ? List.of(Rig.PROBE, KERNEL, Rig.POOL, KERNEL)
        : List.of(KERNEL, layer, Rig.PROBE, Rig.POOL, KERNEL);
  }

  private Rig rig() {
    try {
      return rig(Shape.image(3, 4, 2));
    } catch (InputException takesNoImages) {
      return rig(Shape.row(2));
    }
  }

  private Rig rig(Shape features) {
    return new Rig(
            bench,
            RigModel.of(first ? layer : Rig.INPUT, stack(), "gaussian", features, 1),
            Rig.random(EXAMPLES, features.size(), 1),
            Rig.random(EXAMPLES, 1, 2),
            Map.of())
        .shaken(3);
  }

  private static Blocks output(List<Blocks> exposed) {
    return exposed.get(exposed.size() - 1);
  }

  /**
   * Blocks checks the dimensions itself; what is left is that the output is the same in training.
   */
  private Optional<String> shapes() {
    Rig rig = rig();
    Shape training = output(rig.inTraining()).ti().shape();
    Blocks blocks = output(rig.inPrediction());

    double least = Arrays.stream(rig.value(blocks.t()).toArray()).min().orElseThrow();
    return Check.unless(
            training.equals(blocks.ti().shape()),
            () ->
                "ti is " + training + " in training and " + blocks.ti().shape() + " in prediction")
        .or(() -> Check.unless(least >= 0, () -> "the diagonal block t holds " + least));
  }

  private Optional<String> independence() {
    Rig rig = rig();
    Blocks blocks = output(rig.inPrediction());
    return Stream.of(blocks.ti(), blocks.t())
        .flatMap(
            block -> {
              Matrix alone = Matrix.of(rig.value(block, 0).row(0));
              Matrix together = Matrix.of(rig.value(block).row(0));
              return Check.unless(
                  alone.equals(together),
                  () -> "an example gives " + alone + " alone and " + together + " among others")
                  .stream();
            })
        .findFirst();
  }
}
