package dev.dkm.testkit;

import com.google.common.collect.Iterables;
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
import java.util.function.Function;
import java.util.stream.IntStream;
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
    if (mixes()) {
      checks.put("renumbering the nodes", this::renumbering);
      checks.put(
          "saving and loading",
          () ->
              Check.survivesSaving(
                  bench,
                  Options.target("y")
                      .with(Option.STEPS, 3)
                      .with(
                          Option.STACK,
                          stack().stream().filter(own -> !own.equals(Rig.PROBE)).toList())
                      .with(first ? Options.DEFAULTS.with(Option.INPUT, layer) : Options.DEFAULTS),
                  TrialData.linked(TrialData.numbers())));
      return checks;
    }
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
      return rig(mixes() ? Shape.row(2) : Shape.image(3, 4, 2));
    } catch (InputException takesNoImages) {
      return rig(Shape.row(2));
    }
  }

  private Rig rig(Shape features) {
    return rig(features, 0, Map.of()).shaken(3);
  }

  /** With the examples numbered from some start. */
  private Rig rig(Shape features, int start, Map<String, Matrix> values) {
    Matrix x = Rig.random(EXAMPLES, features.size(), 1);
    return new Rig(
        bench,
        RigModel.of(first ? layer : Rig.INPUT, stack(), "gaussian", features, 1),
        Matrix.of(EXAMPLES, x.columns(), (i, j) -> x.get(Math.floorMod(i - start, EXAMPLES), j)),
        Rig.random(EXAMPLES, 1, 2),
        values,
        TrialData.ring(EXAMPLES, start));
  }

  private boolean mixes() {
    return first
        ? bench.create(InputLayer.class, layer).mixesRows()
        : bench.create(Layer.class, layer).mixesRows();
  }

  private Optional<String> renumbering() {
    Rig rig = rig();
    Rig.Probe before = Iterables.getLast(rig.probes());
    Rig.Probe after = Iterables.getLast(rig(Shape.row(2), 1, rig.values()).probesAsFrozen());
    return Stream.<Function<Rig.Probe, Matrix>>of(Rig.Probe::ti, Rig.Probe::t)
        .flatMap(
            block ->
                IntStream.range(0, EXAMPLES)
                    .boxed()
                    .flatMap(
                        node -> {
                          double[] old = block.apply(before).row(node);
                          double[] now = block.apply(after).row((node + 1) % EXAMPLES);
                          return Check.unless(
                              IntStream.range(0, old.length)
                                  .allMatch(j -> Check.close(old[j], now[j], 1e-9)),
                              () ->
                                  "a node gives "
                                      + Matrix.of(old)
                                      + ", and "
                                      + Matrix.of(now)
                                      + " under another number; keep what training's graph decides"
                                      + " with LayerContext.frozen")
                              .stream();
                        }))
        .findFirst();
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
