package dev.dkm.testkit;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Design;
import dev.dkm.core.probe.Rig;
import dev.dkm.core.probe.RigLoss;
import dev.dkm.core.probe.Workbench;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The contract of a {@link Kernel}. */
record KernelChecks(Workbench bench, Spec kernel) {
  /** Equal, parallel, opposite, zero and all but equal points. */
  private static final Matrix SINGULAR =
      Matrix.of(
          new double[][] {{1, 2}, {1, 2}, {3, 6}, {-1, -2}, {0, 0}, {40, 1}, {40.0000001, 1}});

  private static final List<Matrix> POINTS =
      Stream.of(0.25, 1.0, 4.0)
          .map(
              scale -> {
                Matrix x = Rig.random(12, 2, 1);
                return Matrix.of(x.rows(), 2, (i, j) -> scale * x.get(i, j));
              })
          .toList();

  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put("symmetry", () -> anywhere(this::asymmetry));
    checks.put("positive semidefiniteness", () -> anywhere(this::indefiniteness));
    checks.put(
        "gradients", () -> trainable(Rig.random(5, 3, 2)).shaken(3).loss(10).gradientFault(15));
    checks.put("singular points", this::singularities);
    checks.put(
        "saving and loading",
        () ->
            Check.survivesSaving(
                bench,
                Options.DEFAULTS.with(Option.KERNEL, kernel),
                Rig.random(1, 8, 4).toArray()));
    return checks;
  }

  private static Optional<String> anywhere(Function<Matrix, Optional<String>> check) {
    return POINTS.stream().map(check).flatMap(Optional::stream).findFirst();
  }

  private Optional<String> asymmetry(Matrix x) {
    Matrix k = matrix(x);
    return IntStream.range(0, x.rows())
        .boxed()
        .flatMap(
            i ->
                IntStream.range(0, i)
                    .filter(j -> !Check.close(k.get(i, j), k.get(j, i), 1e-9))
                    .mapToObj(
                        j ->
                            "k(x, y) = "
                                + k.get(i, j)
                                + " but k(y, x) = "
                                + k.get(j, i)
                                + " for the points "
                                + Matrix.of(x.row(i), x.row(j))))
        .findFirst();
  }

  /** Drops points for as long as the matrix stays indefinite, to leave a small counter-example. */
  private Optional<String> indefiniteness(Matrix x) {
    Matrix k = matrix(x);
    List<Integer> kept = new ArrayList<>(IntStream.range(0, x.rows()).boxed().toList());
    if (isSemidefinite(part(k, kept))) {
      return Optional.empty();
    }
    for (int i = x.rows() - 1; i >= 0 && kept.size() > 1; i--) {
      int dropped = kept.remove(i);
      if (isSemidefinite(part(k, kept))) {
        kept.add(i, dropped);
      }
    }
    return Optional.of(
        "the points "
            + Matrix.of(kept.stream().map(x::row).toArray(double[][]::new))
            + " give the indefinite matrix "
            + part(k, kept));
  }

  private Optional<String> singularities() {
    return IntStream.range(1, SINGULAR.rows())
        .mapToObj(
            i -> Matrix.of(SINGULAR.row(i == SINGULAR.rows() - 1 ? i - 1 : 0), SINGULAR.row(i)))
        .flatMap(
            pair -> {
              RigLoss loss = trainable(pair).loss(4);
              return Check.unless(
                  !Double.isNaN(loss.evaluate(loss.point())),
                  () ->
                      "at the points "
                          + pair
                          + " "
                          + loss.failure()
                          + "; state the derivative with Expr.withDerivative")
                  .stream();
            })
        .findFirst();
  }

  private Matrix matrix(Matrix x) {
    Rig rig = rig(x, layer().with("bias", 0).with("nugget", 0));
    return rig.value(rig.inTraining().get(0).ii());
  }

  private Rig trainable(Matrix x) {
    return rig(x, layer().with("nugget", 0.1));
  }

  private Rig rig(Matrix x, Spec layer) {
    return new Rig(
        bench,
        Design.of(Rig.INPUT, List.of(layer, Rig.PROBE), "gaussian", Shape.row(x.columns()), 1),
        x,
        Rig.random(x.rows(), 1, 6),
        Map.of());
  }

  private Spec layer() {
    return Spec.of("kernel").with("kernel", kernel);
  }

  private static Matrix part(Matrix k, List<Integer> kept) {
    return Matrix.of(kept.size(), kept.size(), (i, j) -> k.get(kept.get(i), kept.get(j)));
  }

  /** The ridge allows for a square root of rounding error, which distances near zero bring. */
  private static boolean isSemidefinite(Matrix k) {
    int n = k.rows();
    double ridge =
        1e-12
            + 1e-6
                * IntStream.range(0, n).mapToDouble(i -> Math.abs(k.get(i, i))).max().orElseThrow();
    return Rig.isPositiveDefinite(Matrix.of(n, n, (i, j) -> k.get(i, j) + (i == j ? ridge : 0)));
  }
}
