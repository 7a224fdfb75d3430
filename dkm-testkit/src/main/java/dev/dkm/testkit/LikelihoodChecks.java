package dev.dkm.testkit;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.ClassLikelihood;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Design;
import dev.dkm.core.probe.Rig;
import dev.dkm.core.probe.RigLikelihood;
import dev.dkm.core.probe.Workbench;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The contract of a {@link Likelihood}. */
record LikelihoodChecks(Workbench bench, Spec spec) {
  private static final double[] LATENTS = {-1.3, 0.2, 1.7};
  private static final double[] LABELS = {0, 1, 1, 0, 1, 0};
  private static final int CELLS = 20_000;

  /** What the grid achieves on a density with a kink or with tails as heavy as Student's. */
  private static final double TOLERANCE = 1e-3;

  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put(
        "normalisation",
        () ->
            likelihood() instanceof ClassLikelihood classes
                ? sumsToOne(classes)
                : anywhere(
                    (observation, f) ->
                        agrees("the total probability", f, 1, integral(observation, f, y -> 1))));
    checks.put(
        "expectations",
        () ->
            likelihood() instanceof ScalarLikelihood
                ? anywhere(LikelihoodChecks::moments).or(this::closedForm)
                : Optional.empty());
    checks.put("gradients", () -> rig().loss(12).gradientFault(6));
    checks.put(
        "saving and loading",
        () -> Check.survivesSaving(bench, Options.DEFAULTS.with(Option.LIKELIHOOD, spec), LABELS));
    return checks;
  }

  private Likelihood likelihood() {
    return bench.create(Likelihood.class, spec);
  }

  private Rig rig() {
    boolean classes =
        !(likelihood() instanceof ScalarLikelihood scalar)
            || scalar.support() == ScalarLikelihood.Support.BINARY;
    Matrix y =
        Matrix.of(LABELS.length, classes ? 2 : 1, (i, j) -> j == 0 ? LABELS[i] : 1 - LABELS[i]);
    List<Spec> layers = List.of(Spec.of("kernel").with("nugget", 0.1));
    return new Rig(
            bench,
            Design.of(Rig.INPUT, layers, spec.id(), Shape.row(2), y.columns()),
            Rig.random(y.rows(), 2, 1),
            y,
            Map.of())
        .shaken(2);
  }

  private Optional<String> anywhere(BiFunction<RigLikelihood, Double, Optional<String>> check) {
    RigLikelihood observation = rig().likelihood();
    return DoubleStream.of(LATENTS)
        .mapToObj(f -> check.apply(observation, f))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<String> sumsToOne(ClassLikelihood likelihood) {
    double[] p = likelihood.probabilities(LATENTS.clone(), 0.5);
    return Check.unless(
        p.length == LATENTS.length
            && Check.close(Arrays.stream(p).sum(), 1, 1e-9)
            && Arrays.stream(p).allMatch(value -> value >= 0),
        () ->
            "the means "
                + Arrays.toString(LATENTS)
                + " give the probabilities "
                + Arrays.toString(p));
  }

  private static Optional<String> moments(RigLikelihood observation, double f) {
    ScalarLikelihood.Conditional stated = observation.given(f);
    double mean = integral(observation, f, y -> y);
    double cut =
        observation.support() == ScalarLikelihood.Support.REAL ? f + 0.3 : Math.floor(mean);
    return agrees("the mean", f, stated.mean(), mean)
        .or(
            () ->
                agrees(
                    "the variance",
                    f,
                    stated.variance(),
                    integral(observation, f, y -> (y - mean) * (y - mean))))
        .or(
            () ->
                agrees(
                    "the cdf at " + cut,
                    f,
                    stated.cdf().applyAsDouble(cut),
                    integral(observation, f, y -> y <= cut ? 1 : 0)));
  }

  private Optional<String> closedForm() {
    RigLikelihood likelihood = rig().likelihood();
    return likelihood
        .closedForm(1, 0.2, 0.04)
        .flatMap(
            stated ->
                agrees(
                    "the expected log-density of y = 1 with variance 0.04",
                    0.2,
                    stated,
                    likelihood.quadrature(1, 0.2, 0.04)));
  }

  private static Optional<String> agrees(String what, double f, double stated, double found) {
    return Check.unless(
        Check.close(stated, found, TOLERANCE),
        () ->
            String.format(
                Locale.ROOT,
                "at f = %s %s should be %.5g, but the density gives %.5g",
                f,
                what,
                stated,
                found));
  }

  /** The expectation of g: a sum, or the midpoint rule after {@code y = f + tan(angle)}. */
  private static double integral(RigLikelihood observation, double f, DoubleUnaryOperator g) {
    DoubleUnaryOperator term = y -> Math.exp(observation.logDensity(y, f)) * g.applyAsDouble(y);
    return switch (observation.support()) {
      case BINARY -> term.applyAsDouble(0) + term.applyAsDouble(1);
      case COUNTS -> IntStream.range(0, CELLS).asDoubleStream().map(term).sum();
      case REAL ->
          IntStream.range(0, CELLS)
                  .mapToDouble(i -> Math.tan(Math.PI * ((i + 0.5) / CELLS - 0.5)))
                  .map(t -> term.applyAsDouble(f + t) * (1 + t * t))
                  .sum()
              * Math.PI
              / CELLS;
    };
  }
}
