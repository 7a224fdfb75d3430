package dev.dkm.testkit;

import dev.dkm.api.Option;
import dev.dkm.api.Options;
import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Likelihood;
import dev.dkm.api.spi.ScalarLikelihood;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import dev.dkm.network.probe.Rig;
import dev.dkm.network.probe.RigLikelihood;
import dev.dkm.network.probe.RigModel;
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
  static final int CLASSES = 3;

  private static final double[] LATENTS = {-1.3, 0.2, 1.7};
  private static final double[] LABELS = {0, 1, 2, 0, 1, 2};

  /** What the grid achieves on a density with a kink or with tails as heavy as Student's. */
  private static final double TOLERANCE = 1e-3;

  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put(
        "normalisation",
        () ->
            isScalar()
                ? anywhere(
                    (likelihood, f) ->
                        agrees(
                            "the total probability",
                            f,
                            1,
                            new Distribution(likelihood, f).expectation(y -> 1)))
                : sumsToOne());
    checks.put(
        "expectations",
        () ->
            isScalar()
                ? anywhere(LikelihoodChecks::moments)
                    .or(() -> anywhere(LikelihoodChecks::cdf))
                    .or(this::closedForm)
                : ordersAsTrained());
    checks.put("gradients", () -> rig().loss(12).gradientFault(6));
    checks.put(
        "saving and loading",
        () ->
            Check.survivesSaving(bench, Options.DEFAULTS.with(Option.LIKELIHOOD, spec), targets()));
    return checks;
  }

  private boolean isScalar() {
    return bench.create(Likelihood.class, spec) instanceof ScalarLikelihood;
  }

  /** Classes count as ordered ones. */
  private ScalarLikelihood.Support support() {
    return bench.create(Likelihood.class, spec) instanceof ScalarLikelihood scalar
        ? scalar.support()
        : ScalarLikelihood.Support.ORDERED;
  }

  private double[] targets() {
    ScalarLikelihood.Support support = support();
    return DoubleStream.of(LABELS)
        .map(
            label ->
                switch (support) {
                  case ORDERED -> label;
                  case POSITIVE, UNIT -> (label + 1) / 4;
                  default -> label % 2;
                })
        .toArray();
  }

  private Rig rig() {
    double[] values = targets();
    int columns =
        !support().isClass() ? 1 : support() == ScalarLikelihood.Support.BINARY ? 2 : CLASSES;
    Matrix y =
        Matrix.of(
            values.length, columns, (i, j) -> columns == 1 ? values[i] : values[i] == j ? 1 : 0);
    List<Spec> layers = List.of(Spec.of("kernel").with("nugget", 0.1));
    return new Rig(
            bench,
            RigModel.of(Rig.INPUT, layers, spec.id(), Shape.row(2), columns),
            Rig.random(y.rows(), 2, 1),
            y,
            Map.of())
        .shaken(2);
  }

  private Optional<String> anywhere(BiFunction<RigLikelihood, Double, Optional<String>> check) {
    RigLikelihood likelihood = rig().likelihood();
    return DoubleStream.of(LATENTS)
        .mapToObj(f -> check.apply(likelihood, f))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Optional<String> sumsToOne() {
    double[] p = rig().likelihood().probabilities(LATENTS, 0.5);
    return Check.unless(
        p.length == CLASSES
            && Check.close(Arrays.stream(p).sum(), 1, 1e-9)
            && Arrays.stream(p).allMatch(value -> value >= 0),
        () ->
            "the means "
                + Arrays.toString(LATENTS)
                + " give the probabilities "
                + Arrays.toString(p));
  }

  /** Training may use a bound or smoothed labels, so only the order of the classes must agree. */
  private Optional<String> ordersAsTrained() {
    RigLikelihood likelihood = rig().likelihood();
    double[] p = likelihood.probabilities(LATENTS, 0.01);
    double[] logs =
        IntStream.range(0, CLASSES)
            .mapToDouble(label -> likelihood.expectedLogProbability(label, LATENTS, 0.01))
            .toArray();
    return Check.unless(
        IntStream.range(0, CLASSES)
            .allMatch(
                a ->
                    IntStream.range(0, CLASSES)
                        .noneMatch(b -> logs[a] > logs[b] + 0.1 && p[a] <= p[b])),
        () ->
            "the means "
                + Arrays.toString(LATENTS)
                + " give the expected log-probabilities "
                + Arrays.toString(logs)
                + " but the probabilities "
                + Arrays.toString(p));
  }

  private static Optional<String> moments(RigLikelihood likelihood, double f) {
    ScalarLikelihood.Conditional stated = likelihood.given(f);
    Distribution found = new Distribution(likelihood, f);
    double mean = found.expectation(y -> y);
    return agrees("the mean", f, stated.mean(), mean)
        .or(
            () ->
                agrees(
                    "the variance",
                    f,
                    stated.variance(),
                    found.expectation(y -> (y - mean) * (y - mean))));
  }

  private static Optional<String> cdf(RigLikelihood likelihood, double f) {
    DoubleUnaryOperator stated = likelihood.given(f).cdf();
    double sum = 0;
    double highest = 0;
    for (Distribution.Cell cell : new Distribution(likelihood, f).cells()) {
      double value = stated.applyAsDouble(cell.end());
      sum += cell.mass();
      if (value < highest - 1e-6) {
        return Optional.of(
            String.format(
                Locale.ROOT,
                "at f = %s the cdf falls from %.7g to %.7g by y = %.5g",
                f,
                highest,
                value,
                cell.end()));
      }
      if (!Check.close(value, sum, 2 * TOLERANCE)) {
        return agrees("the cdf at " + cell.end(), f, value, sum);
      }
      highest = Math.max(highest, value);
    }
    return Optional.empty();
  }

  private Optional<String> closedForm() {
    RigLikelihood likelihood = rig().likelihood();
    double y = targets()[1];
    return likelihood
        .closedForm(y, 0.2, 0.04)
        .flatMap(
            stated ->
                agrees(
                    "the expected log-density of y = " + y + " with variance 0.04",
                    0.2,
                    stated,
                    likelihood.quadrature(y, 0.2, 0.04)));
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
}
