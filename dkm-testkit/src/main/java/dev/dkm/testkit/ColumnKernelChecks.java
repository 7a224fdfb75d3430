package dev.dkm.testkit;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Blocks;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.ColumnKernel;
import dev.dkm.api.spi.Spec;
import dev.dkm.api.spi.WrittenKernels;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigModel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * The contract of a {@link ColumnKernel}. It is tried on numbers that are not negative, since it
 * may be meant for counts.
 */
record ColumnKernelChecks(Workbench bench, Spec kernel) {
  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put(
        "a Gram matrix",
        () ->
            Points.sets(6, 1)
                .filter(x -> x.rows() != 32)
                .map(this::problem)
                .flatMap(Optional::stream)
                .findFirst());
    checks.put(
        "gradients", () -> rig(Rig.random(5, 2, 2), 0.1).shaken(3).loss(10).gradientFault(10));
    checks.put(
        "saving and loading",
        () ->
            Check.survivesSaving(
                bench,
                Options.of(Map.of(Option.KERNEL.name(), kernel.id() + "[x*]")),
                Rig.random(1, 8, 4).toArray()));
    return checks;
  }

  private Optional<String> problem(Matrix x) {
    Rig rig = rig(x, 0);
    Blocks blocks = rig.inTraining().get(0);
    IntFunction<Object> points = Points.named(positive(x));
    return Definiteness.problem(rig.value(blocks.ii()), points)
        .or(
            () -> {
              rig.move(1.5);
              return Definiteness.problem(rig.value(blocks.ii()), points)
                  .map(text -> text + " with larger parameters");
            });
  }

  private Rig rig(Matrix x, double nugget) {
    Spec input = Rig.INPUT.with("kernel", WrittenKernels.expression(kernel, nugget));
    return new Rig(
        bench,
        RigModel.of(input, List.of(Rig.PROBE), "gaussian", Shape.row(x.columns()), 1),
        positive(x),
        Rig.random(x.rows(), 1, 6),
        Map.of());
  }

  private static Matrix positive(Matrix x) {
    return Matrix.of(x.rows(), x.columns(), (i, j) -> Math.abs(x.get(i, j)));
  }
}
