package dev.dkm.testkit;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Kernel;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigKernel;
import dev.dkm.network.probe.RigLoss;
import dev.dkm.network.probe.RigModel;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The contract of a {@link Kernel}. */
record KernelChecks(Workbench bench, Spec kernel) {
  /** Equal, parallel, opposite, zero and all but equal points. */
  private static final Matrix SINGULAR =
      Matrix.of(
          new double[][] {{1, 2}, {1, 2}, {3, 6}, {-1, -2}, {0, 0}, {40, 1}, {40.0000001, 1}});

  /** Added to the parameters' unconstrained values, by their numbers. */
  private static final List<IntToDoubleFunction> SHIFTS =
      List.of(
          k -> 0, k -> 1.5, k -> -1.5, k -> k % 2 == 0 ? 1.5 : -1.5, k -> k % 2 == 0 ? -1.5 : 1.5);

  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put("symmetry", () -> anywhere(Definiteness::asymmetry));
    checks.put("positive semidefiniteness", () -> anywhere(Definiteness::indefiniteness));
    checks.put(
        "gradients",
        () ->
            trainable(Rig.random(5, Math.min(3, dimensions()), 2))
                .shaken(3)
                .loss(10)
                .gradientFault(15));
    checks.put("singular points", this::singularities);
    checks.put(
        "saving and loading",
        () ->
            Check.survivesSaving(
                bench,
                Options.of(
                    Map.of(Option.KERNEL.name(), dimensions() < 3 ? kernel.id() + "[x1]" : kernel)),
                Rig.random(1, 8, 4).toArray()));
    return checks;
  }

  private int dimensions() {
    return bench.create(Kernel.class, kernel).mostDimensions();
  }

  private Optional<String> anywhere(
      BiFunction<Matrix, IntFunction<Object>, Optional<String>> check) {
    Set<Map<String, Double>> tried = new HashSet<>();
    for (IntToDoubleFunction shift : SHIFTS) {
      RigKernel k = new RigKernel(bench, kernel, shift);
      Optional<String> problem =
          !tried.add(k.parameters())
              ? Optional.empty()
              : Points.sets(dimensions(), 2)
                  .map(x -> check.apply(matrix(k, x), Points.named(x)))
                  .flatMap(Optional::stream)
                  .findFirst();
      if (problem.isPresent()) {
        return problem.map(
            text ->
                text
                    + (k.parameters().isEmpty() ? "" : " at " + k.parameters())
                    + "; if it is valid only for some values or dimensions, use Parameters.bounded"
                    + " or Kernel.mostDimensions");
      }
    }
    return Optional.empty();
  }

  private Optional<String> singularities() {
    return IntStream.range(1, SINGULAR.rows())
        .mapToObj(
            i -> Matrix.of(SINGULAR.row(i == SINGULAR.rows() - 1 ? i - 1 : 0), SINGULAR.row(i)))
        .map(pair -> Matrix.of(2, Math.min(2, dimensions()), pair::get))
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

  private static Matrix matrix(RigKernel k, Matrix x) {
    Matrix gram =
        Matrix.of(
            x.rows(),
            x.rows(),
            (i, j) -> {
              double sum = 0;
              for (int d = 0; d < x.columns(); d++) {
                sum += x.get(i, d) * x.get(j, d);
              }
              return sum;
            });
    return Matrix.of(
        x.rows(), x.rows(), (i, j) -> k.at(gram.get(i, j), gram.get(i, i), gram.get(j, j)));
  }

  private Rig trainable(Matrix x) {
    Spec layer = Spec.of("kernel").with("kernel", kernel).with("nugget", 0.1);
    return new Rig(
        bench,
        RigModel.of(Rig.INPUT, List.of(layer), "gaussian", Shape.row(x.columns()), 1),
        x,
        Rig.random(x.rows(), 1, 6),
        Map.of());
  }
}
