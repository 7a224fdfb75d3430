package dev.dkm.testkit;

import dev.dkm.api.math.Matrix;
import dev.dkm.api.math.Shape;
import dev.dkm.api.spi.Optimiser;
import dev.dkm.api.spi.RateGroup;
import dev.dkm.api.spi.Spec;
import dev.dkm.core.probe.Workbench;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The contract of an {@link Optimiser}, on a bowl. */
record OptimiserChecks(Workbench bench, Spec spec) {
  private static final int SIZE = 6;
  private static final int STEPS = 200;

  Map<String, Check> all() {
    Map<String, Check> checks = new LinkedHashMap<>();
    checks.put(
        "descent",
        () -> {
          double before = new Bowl().evaluate(new double[SIZE]);
          double after = new Bowl().evaluate(run(STEPS));
          return Check.unless(
              after < 0.9 * before,
              () ->
                  STEPS
                      + " steps at the rate 0.05 take a quadratic from "
                      + before
                      + " to "
                      + after);
        });
    checks.put(
        "resuming",
        () -> {
          double[] whole = run(STEPS);
          double[] resumed = run(3);
          return Check.unless(
              Arrays.equals(whole, resumed),
              () ->
                  "it ends at "
                      + Arrays.toString(whole)
                      + " but, if made anew every three steps, at "
                      + Arrays.toString(resumed)
                      + "; keep all that it remembers in the state");
        });
    return checks;
  }

  private double[] run(int stepsForEach) {
    double[] point = new double[SIZE];
    Optimiser optimiser = bench.create(Optimiser.class, spec);
    double[] state = new double[optimiser.stateSize(SIZE)];
    Bowl bowl = new Bowl();
    for (int step = 1; step <= STEPS; step++) {
      optimiser.step(bowl, point, state, Matrix.filled(1, SIZE, 0.05).toArray());
      optimiser = step % stepsForEach == 0 ? bench.create(Optimiser.class, spec) : optimiser;
    }
    return point;
  }

  private static final class Bowl implements Optimiser.Objective {
    private final double[] gradient = new double[SIZE];

    @Override
    public double evaluate(double[] point) {
      Arrays.setAll(gradient, i -> (i + 1) * (point[i] - 1));
      return IntStream.range(0, SIZE).mapToDouble(i -> gradient[i] * (point[i] - 1) / 2).sum();
    }

    @Override
    public double[] gradient() {
      return gradient;
    }

    @Override
    public List<Optimiser.Parameter> parameters() {
      return List.of(new Optimiser.Parameter(0, Shape.shared(2, SIZE / 2), RateGroup.HYPER));
    }
  }
}
